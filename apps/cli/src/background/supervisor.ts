// A program of its own, which a background server starts and which outlives it: supervisor.js REVIVAL_AS_JSON.
// It stays in memory beside the server, so it loads nothing but Node's own modules.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isWanted, type Revival, revive } from "./revival.ts";

/** A server that lived this long was sound, so its death starts the count afresh. */
const SOUND_AFTER_S = 60;
const MOST_REVIVALS = 10;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30_000;

/** The system closes the pipe however the server ends. One that closes cleanly writes to it first. */
async function serverDies(): Promise<boolean> {
  for await (const _ of process.stdin) return false;
  return true;
}

/** The new server starts a supervisor of its own. */
async function replaceServer(revival: Revival): Promise<void> {
  const earlier = process.uptime() > SOUND_AFTER_S ? 0 : revival.count;
  for (let count = earlier + 1; count <= MOST_REVIVALS; count++) {
    await sleep(Math.min(FIRST_PAUSE_MS * 2 ** (count - 1), LONGEST_PAUSE_MS));
    if (!isWanted(revival.dataDir)) return;
    const [code] = await once(revive({ ...revival, count }, process.env), "exit").catch(() => []);
    if (code === 0) return;
  }
}

if (await serverDies()) await replaceServer(JSON.parse(process.argv[2] as string));
