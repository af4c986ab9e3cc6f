import { messageOf, type Precondition, type Priority, type Turn } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import { call } from "../api.ts";
import { cell } from "../cell.ts";
import { nameOf } from "../turns/names.tsx";
import { pollNow } from "../turns/use-polled.ts";

export interface Action {
  /** What its button says. */
  text: string;
  /** The past participle, for "Removed" and "Not removed". */
  done: string;
  send(seen: Precondition & { id: string }): Promise<Turn>;
}

export interface Result {
  text: string;
  failed: boolean;
  /** The server did not answer, so it may have acted. */
  isUnknown?: boolean;
}

export const START_NOW: Action = { text: "Start now", done: "Started", send: (seen) => call("startNow", seen) };
export const REMOVE: Action = { text: "Remove", done: "Removed", send: (seen) => call("cancel", seen) };
export const STOP: Action = { text: "Stop", done: "Asked to stop", send: (seen) => call("cancel", seen) };
export const FORCE_STOP: Action = {
  text: "Force stop",
  done: "Forced to stop",
  send: (seen) => call("forceStop", seen),
};

export function changePriority(priority: Priority): Action {
  return { text: "Change priority", done: `Set to ${priority}`, send: (seen) => call("update", { ...seen, priority }) };
}

export function moveBefore(before: string | null): Action {
  return { text: "Move", done: "Moved", send: (seen) => call("move", { ...seen, before }) };
}

/** The text of the action under way, by the id of its turn. */
export const underWay = cell<ReadonlyMap<string, string>>(new Map());

/** What became of the turn since it was seen, if that is why the server refused. */
async function changeSince(seen: Turn): Promise<string | undefined> {
  const now = await call("get", { id: seen.id }).catch(() => seen);
  if (now.outcome !== null) return `It had already ended: ${now.outcome}.`;
  if (now.state !== seen.state) return `It is ${now.state} now.`;
  return now.attempt === seen.attempt ? undefined : "It has started again since.";
}

async function failureOf(action: Action, seen: Turn, cause: unknown): Promise<string> {
  const done = action.done.toLowerCase();
  if (hasCode(cause, "unreachable")) return `The server did not answer, so ${nameOf(seen)} may or may not be ${done}.`;
  const change = hasCode(cause, "wrong_state") ? await changeSince(seen) : undefined;
  return `Not ${done}: ${nameOf(seen)}. ${change ?? messageOf(cause)}`;
}

/** Acts on a turn only if it still is as the operator saw it, and says what happened. */
export async function perform(action: Action, seen: Turn): Promise<Result> {
  underWay.set(new Map(underWay.get()).set(seen.id, action.text));
  try {
    const turn = await action.send({ id: seen.id, ifState: seen.state, ifAttempt: seen.attempt });
    const done = action === START_NOW && turn.attempt === seen.attempt ? "Will start as soon as it can" : action.done;
    return { text: `${done}: ${nameOf(seen)}`, failed: false };
  } catch (cause) {
    return { text: await failureOf(action, seen, cause), failed: true, isUnknown: hasCode(cause, "unreachable") };
  } finally {
    underWay.set(new Map([...underWay.get()].filter(([id]) => id !== seen.id)));
    pollNow();
  }
}
