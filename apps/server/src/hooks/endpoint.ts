import { randomBytes } from "node:crypto";
import type { MachineService } from "@turngate/admission";
import { type Agent, agentNamed, HOOK_BOUNDS, HOOK_PATH, type HookLine } from "@turngate/agents";
import { type SessionEvent, type Transport, type Turn, type WaitBody, waitLine } from "@turngate/contracts";
import { LRUCache } from "lru-cache";
import { readJsonObject } from "../http/body.ts";
import { holdOpenOrThrow } from "../http/descriptors.ts";
import { isLocalCaller } from "../http/local-caller.ts";
import { mayRegister } from "../http/own-process.ts";
import { ALREADY_SENT, whenClientLeaves } from "../http/replies.ts";
import type { Endpoint } from "../http/router.ts";
import type { SettingsCache } from "../settings-cache.ts";
import { reportFailure } from "../telemetry/defects.ts";
import { AgentProcesses } from "./agent-process.ts";
import { decodeCall, eventOf } from "./call.ts";

const MOST_OUTER_TURNS = 1000;

interface Waiter {
  /** Aborts when the hook is gone. */
  signal: AbortSignal;
  onWait(turn: Turn): void;
}

function refusalOf({ state, outcome, endReason, stopReason }: Turn): string | undefined {
  const reason = state === "ended" ? outcome === "cancelled" && endReason : stopReason;
  return reason ? `turngate: ${reason.message}` : undefined;
}

/** Gives the turn or the tool that let the hook go on, or refused it. A heavy command waits first for a slot, then for room. */
async function deliver(
  transport: Transport,
  event: Omit<SessionEvent, "id">,
  { signal, onWait }: Waiter,
): Promise<{ turn: Turn | null; note: string | null }> {
  for (;;) {
    const freshId = `agent-${randomBytes(6).toString("hex")}`;
    const heard = await transport.call("sessionEvent", { ...event, id: freshId });
    let { turn } = heard;
    if (turn === null || (turn.state !== "waiting" && turn.id !== freshId)) return heard;
    const { id } = turn;
    try {
      while (turn.state === "waiting") {
        onWait(turn);
        const until: WaitBody = { timeoutMs: HOOK_BOUNDS.heartbeatMs, knownReason: turn.waitingOn?.reason };
        turn = await transport.call("wait", { id, ...until }, { signal });
      }
    } catch (error) {
      // A hook that is cut off by this server's end has not given up, and a closed service takes no more events.
      if (signal.aborted) await transport.call("sessionEvent", { type: "abandon", source: event.source, id });
      throw error;
    }
    if (turn.state === "ended" || turn.kind === "tool" || event.command === undefined) return { ...heard, turn };
  }
}

interface Hooks {
  endpoint: Endpoint;
  /** The turn in which a session's hooks said that it runs, if it has none of its own. */
  outerTurnOf(agent: string, session: string): string | undefined;
}

/** What `turngate hook` calls. The reply is lines of JSON, and lasts as long as the hook is to wait. */
export function makeHooks(settings: SettingsCache, machine: MachineService): Hooks {
  const agents = new AgentProcesses(machine.processes);
  const outerTurns = new LRUCache<string, string>({ max: MOST_OUTER_TURNS });

  const handle: Endpoint["handle"] = async (exchange) => {
    const { request, response } = exchange;
    const call = decodeCall(await readJsonObject(request));
    const agent = agentNamed(call.agent) as Agent;
    const signal = whenClientLeaves(response);
    // Another machine's processes mean nothing here, and another user's are not the caller's to name.
    const found = isLocalCaller(request)
      ? await agents.of(agent, call, (pid) => mayRegister(exchange, pid))
      : undefined;
    const write = (line: HookLine): void => void response.write(`${JSON.stringify(line)}\n`);
    response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store" });
    let isHeld = false;
    const onWait = (turn: Turn): void => {
      write({ waiting: waitLine(turn) });
      // A hook that has begun to wait calls again after an error.
      if (!isHeld && turn.waitingOn !== null) holdOpenOrThrow(response, { position: turn.waitingOn.position });
      isHeld ||= turn.waitingOn !== null;
    };
    try {
      const event = await eventOf(agent, call, found, await settings.read());
      const { turn, note } = await deliver(settings.transport, event, { signal, onWait });
      if (call.type === "prompt")
        outerTurns.set(`${call.agent} ${call.session}`, turn?.threadId === call.session ? undefined : turn?.id);
      write({ isDone: true, refusal: turn ? refusalOf(turn) : undefined, note: note ?? undefined });
    } catch (cause) {
      if (!response.destroyed) write({ error: reportFailure(cause).message });
    }
    response.end();
    return ALREADY_SENT;
  };

  return {
    endpoint: { method: "POST", path: HOOK_PATH, access: "client", handle },
    outerTurnOf: (agent, session) => outerTurns.get(`${agent} ${session}`),
  };
}
