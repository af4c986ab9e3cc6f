import { AGENTS, EVENT_TYPES, HOOK_BOUNDS, HOOK_PATH, type HookCall, type HookLine } from "@turngate/agents";
import { BOUNDS, type Turn } from "@turngate/contracts";
import { invalid } from "@turngate/contracts/schemas";
import * as Either from "effect/Either";
import { ArrayFormatter } from "effect/ParseResult";
import * as Schema from "effect/Schema";
import { readJsonObject } from "../http/body.ts";
import { holdOpenOrThrow } from "../http/descriptors.ts";
import { isLocalCaller } from "../http/local-caller.ts";
import { mayRegister } from "../http/own-process.ts";
import { ALREADY_SENT, whenClientLeaves } from "../http/replies.ts";
import type { Endpoint, Exchange } from "../http/router.ts";
import type { SettingsCache } from "../settings-cache.ts";
import { reportFailure } from "../telemetry/defects.ts";
import { Sessions } from "./sessions.ts";

const MAX_PATH_LENGTH = 4096;

const text = (most: number) => Schema.String.pipe(Schema.maxLength(most));
const Name = text(BOUNDS.nameLength);

const Call: Schema.Schema<HookCall> = Schema.Struct({
  agent: Schema.Literal(...AGENTS.map(({ name }) => name)),
  type: Schema.Literal(...EVENT_TYPES),
  session: Name,
  atMs: Schema.Number,
  subagent: Schema.optional(Name),
  subagents: Schema.optional(Schema.Array(Name)),
  toolId: Schema.optional(Name),
  command: Schema.optional(text(HOOK_BOUNDS.commandLength)),
  cwd: Schema.optional(text(MAX_PATH_LENGTH)),
  record: Schema.optional(text(MAX_PATH_LENGTH)),
  outcome: Schema.optional(Schema.Literal("failed", "cancelled")),
  mode: Schema.optional(Schema.Literal("interactive", "headless", "shared")),
  pids: Schema.optional(Schema.Array(Schema.Int).pipe(Schema.maxItems(HOOK_BOUNDS.ancestors))),
  outerTurnId: Schema.optional(Name),
});

async function readCall(exchange: Exchange): Promise<HookCall> {
  const { request } = exchange;
  const call = Either.getOrThrowWith(Schema.decodeUnknownEither(Call)(await readJsonObject(request)), (error) => {
    const [issue] = ArrayFormatter.formatErrorSync(error);
    return invalid(issue?.path.map(String) ?? [], "is not as `turngate hook` sends it");
  });
  // Another machine's processes and paths mean nothing here, and another user's are not the caller's to name.
  const agentPid = call.pids?.[0];
  const isOwn = isLocalCaller(request) && (agentPid === undefined || (await mayRegister(exchange, agentPid)));
  return isOwn ? call : { ...call, pids: undefined, record: undefined, cwd: undefined };
}

function describeWait({ id, waitingOn }: Turn): string | undefined {
  if (waitingOn === null) return undefined;
  return `${waitingOn.message} (place ${waitingOn.position} in line). To start it now: turngate start-now ${id}`;
}

interface Hooks {
  endpoint: Endpoint;
  outerTurnOf: Sessions["outerTurnOf"];
  /** Finds the sessions of the server before this one, and watches all from then on. */
  start(): void;
  /** Leaves every turn as it is, for the next server. */
  close(): Promise<void>;
}

/** What `turngate hook` calls. The reply is lines of JSON, and lasts as long as the hook is to wait. */
export function makeHooks(settings: SettingsCache, dataDir: string): Hooks {
  const sessions = new Sessions(settings, dataDir);

  const handle: Endpoint["handle"] = async (exchange) => {
    const call = await readCall(exchange);
    const { response } = exchange;
    const write = (line: HookLine): void => void response.write(`${JSON.stringify(line)}\n`);
    response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store" });
    let isHeld = false;
    const onWait = (turn: Turn): void => {
      write({ waiting: describeWait(turn) });
      // A hook that has begun to wait calls again after an error.
      if (!isHeld && turn.waitingOn !== null) holdOpenOrThrow(response, { position: turn.waitingOn.position });
      isHeld ||= turn.waitingOn !== null;
    };
    try {
      const refusal = await sessions.handle(call, { signal: whenClientLeaves(response), onWait });
      write({ isDone: true, refusal });
    } catch (cause) {
      if (!response.destroyed) write({ error: reportFailure(cause).message });
    }
    response.end();
    return ALREADY_SENT;
  };

  return {
    endpoint: { method: "POST", path: HOOK_PATH, access: "client", handle },
    outerTurnOf: (agent, session) => sessions.outerTurnOf(agent, session),
    start: () => sessions.start(),
    close: () => sessions.close(),
  };
}
