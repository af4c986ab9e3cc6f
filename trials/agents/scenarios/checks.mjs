import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { answerOf } from "../providers/server.mjs";

export const RUNNING = { state: "running" };
export const WAITING = { state: "waiting" };
export const HOLD = { hold: true };
export const MCP_SERVER = [process.execPath, fileURLToPath(new URL("../mcp-server.mjs", import.meta.url))];

export async function assertAnswers(headless, name) {
  const { code, output } = await headless;
  assert(code === 0 && output.includes(answerOf(name)), `"${name}" ended with ${code}: ${output.slice(-300)}`);
}

/** Checks that the work which the provider is holding has the one slot, and keeps it past the server's next looks. */
export async function assertHoldsSlot(rig, what) {
  await sleep(4000);
  const { running, waiting } = await rig.api("GET", "/v1/status");
  assert(running === 1 && waiting === 0, `During ${what}, ${running} turns run and ${waiting} wait`);
}
