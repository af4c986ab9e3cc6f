import { resolve } from "node:path";
import { addAbortSignal } from "node:stream";
import { isJsonObject, messageOf, type Transport, type Turn, TurngateError, waitLine } from "@turngate/contracts";
import { defaultDataDir } from "@turngate/gate";
import { neededEnv } from "../background/environment.ts";
import { claimAttempt, isWanted, revive } from "../background/revival.ts";
import { withTransport } from "../connection.ts";
import { hasMovedToFleet } from "../fleet-mark.ts";
import { plain } from "../terminal/text.ts";
import { endedLine, pausedLine } from "./guard.ts";

/** A status bar may leave standard input open and write nothing. */
const INPUT_TIMEOUT_MS = 250;
const MAX_INPUT_LENGTH = 1024 * 1024;
const ANSWER_TIMEOUT_MS = 2000;

/** The session that an agent names in the JSON that it gives its status line. */
async function sessionOnInput(): Promise<string | undefined> {
  if (process.stdin.isTTY) return undefined;
  let text = "";
  try {
    for await (const chunk of addAbortSignal(
      AbortSignal.timeout(INPUT_TIMEOUT_MS),
      process.stdin.setEncoding("utf8"),
    )) {
      text += chunk;
      if (text.length > MAX_INPUT_LENGTH) break;
    }
  } catch {
    // What has come may be whole.
  }
  try {
    const input: unknown = JSON.parse(text.trim());
    return isJsonObject(input) && typeof input.session_id === "string" ? input.session_id : undefined;
  } catch {
    return undefined;
  }
}

/** The session's waiting prompt, or else a command or call of its running one that waits. */
async function waitOf(transport: Transport, threadId: string, signal: AbortSignal): Promise<Turn | undefined> {
  const first = async (query: { state: Turn["state"]; threadId?: string; parentId?: string }) =>
    (await transport.call("list", { ...query, limit: 1 }, { signal })).turns[0];
  const [waiting, running] = await Promise.all([
    first({ threadId, state: "waiting" }),
    first({ threadId, state: "running" }),
  ]);
  return waiting ?? (running && first({ parentId: running.id, state: "waiting" }));
}

async function lineOf(transport: Transport, session: string | undefined, signal: AbortSignal): Promise<string> {
  const [status, turn] = await Promise.all([
    transport.call("status", {}, { signal }),
    session ? waitOf(transport, session, signal).catch(() => undefined) : undefined,
  ]);
  const own =
    session && (pausedLine(status, session) ?? (turn && waitLine(turn)) ?? endedLine(status, session, Date.now()));
  if (own) return `turngate: ${own}`;
  const shortage = status.hosts.some(({ guard }) => guard?.isShort) ? " · memory is short" : "";
  return `turngate: ${status.running} running, ${status.waiting} waiting${status.paused ? ", paused" : ""}${shortage}`;
}

/** After a reboot no supervisor is left, and the status line is the first to notice. */
function lineWhileDown(flags: { "data-dir"?: string }): string {
  const dataDir = resolve(flags["data-dir"] ?? defaultDataDir());
  const isOurs = flags["data-dir"] !== undefined || !process.env.TURNGATE_URL;
  if (!isOurs || !isWanted(dataDir) || hasMovedToFleet(dataDir)) return "turngate: down";
  if (claimAttempt(dataDir)) {
    revive({ cli: process.argv[1] as string, dataDir, args: [], count: 0 }, neededEnv(process.env))
      .on("error", () => undefined)
      .unref();
  }
  return "turngate: down · starting it again";
}

/** One line for a status bar, which says so when the server cannot be asked. */
export async function statusLine(flags: { "data-dir"?: string }): Promise<string> {
  const session = await sessionOnInput();
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    return plain(await withTransport(flags, (transport) => lineOf(transport, session, signal)));
  } catch (error) {
    if (signal.aborted) return "turngate: not answering";
    const isDown = error instanceof TurngateError && error.code === "unreachable";
    return isDown ? lineWhileDown(flags) : plain(`turngate: ${messageOf(error)}`);
  }
}
