import { AGENTS, describeProcess, valueAt } from "@turngate/agents";
import type { Transport } from "@turngate/contracts";
import { turnProcessOf } from "@turngate/host";
import { turnOfSession } from "../session-turn.ts";

/** Finds the caller's turn for one call, given its `_meta`. A gated agent has a new turn for each prompt. */
export type FindCaller = (meta: unknown) => Promise<string | undefined>;

/** Enough to see past `npx` and a shell. */
const MAX_ANCESTORS = 4;

/** The session that the call names comes first: a daemon's variables are those of the session that started it. */
export function bySession(transport: Transport, otherwise: () => Promise<string | undefined>): FindCaller {
  return async (meta) => {
    const named = AGENTS.map(({ calls }) => calls.sessionInMcpMeta && valueAt(meta, ...calls.sessionInMcpMeta));
    const session = named.find(Boolean);
    const own =
      typeof session === "string" ? await turnOfSession(transport, session).catch(() => undefined) : undefined;
    return own ?? otherwise();
  };
}

/** The turn around this process. Some agents keep the variable that names it from their servers, so those above are asked too. */
export async function byAncestors(transport: Transport): Promise<string | undefined> {
  const { parentOfTurn } = await transport.call("owner", { pid: process.pid });
  if (parentOfTurn !== null) return parentOfTurn;
  let pid: number | undefined = process.ppid;
  for (let depth = 0; pid && depth < MAX_ANCESTORS; depth++) {
    const found = await turnProcessOf(pid);
    if (found)
      return AGENTS.some(({ running }) => running.modeOf(found.args, {}) === "shared") ? undefined : found.turnId;
    pid = (await describeProcess(pid))?.parentPid;
  }
  return undefined;
}
