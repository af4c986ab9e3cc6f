import { createHash } from "node:crypto";
import { basename } from "node:path";
import { AGENTS, type Agent, HOOK_BOUNDS, type HookCall } from "@turngate/agents";
import { projectOf } from "@turngate/agents/project";
import { readActivity } from "@turngate/agents/record";
import { weigh } from "@turngate/agents/weight";
import { BOUNDS, cut, plain, SESSION_EVENTS, type SessionEvent, type Settings } from "@turngate/contracts";
import { invalid } from "@turngate/contracts/schemas";
import * as Either from "effect/Either";
import { ArrayFormatter } from "effect/ParseResult";
import * as Schema from "effect/Schema";
import type { AgentProcess } from "./agent-process.ts";

const text = (most: number) => Schema.String.pipe(Schema.maxLength(most));
const Name = text(BOUNDS.nameLength);
const Path = text(4096);
const Pid = Schema.Int.pipe(Schema.positive());

const decode = Schema.decodeUnknownEither<HookCall, HookCall>(
  Schema.Struct({
    agent: Schema.Literal(...AGENTS.map(({ name }) => name)),
    type: Schema.Literal(...SESSION_EVENTS.filter((type) => type !== "abandon")),
    session: Name,
    subagent: Schema.optional(Schema.String),
    subagents: Schema.optional(Schema.Array(Schema.String)),
    toolId: Schema.optional(Schema.String),
    command: Schema.optional(text(HOOK_BOUNDS.commandLength)),
    cwd: Schema.optional(Path),
    record: Schema.optional(Path),
    outcome: Schema.optional(Schema.Literal("failed", "cancelled")),
    pid: Schema.optional(Pid),
    parentPid: Schema.optional(Schema.Int),
    isHeadless: Schema.optional(Schema.Boolean),
    outerTurnId: Schema.optional(Name),
  }),
);

export function decodeCall(body: unknown): HookCall {
  return Either.getOrThrowWith(decode(body), (error) => {
    const [issue] = ArrayFormatter.formatErrorSync(error);
    return invalid(issue?.path.map(String) ?? [], "is not as `turngate hook` sends it");
  });
}

/** An agent's ids may be of any length, and a command's text may hold a secret. */
const digest = (id: string): string => createHash("sha256").update(id).digest("base64url").slice(0, 16);

/** What a call comes to for the scheduler. Without the agent's process, the call's paths are not this machine's to read. */
export async function eventOf(
  agent: Agent,
  call: HookCall,
  found: AgentProcess | undefined,
  { heavyCommands }: Settings,
): Promise<Omit<SessionEvent, "id">> {
  const { type, session, subagent, subagents, toolId = call.command, command, outcome, outerTurnId } = call;
  const { cwd, record } = found ? call : { cwd: undefined, record: undefined };
  const needsSlot = type === "prompt" || type === "tool-start";
  const project = cwd && basename(projectOf(cwd).root);
  return {
    type,
    source: {
      agent: agent.name,
      threadId: session,
      title: agent.title,
      mode: found?.mode ?? (call.isHeadless ? "headless" : "interactive"),
      project: project?.match(/[^.]/) ? cut(plain(project), 60) : undefined,
      cwd,
      process: found?.process,
      agentProcess: found?.agentProcess,
      marks: found && agent.running.marks(session, found.agentProcess.pid),
      recordPath: record || undefined,
    },
    subagent: subagent && digest(subagent),
    subagents: subagents?.slice(0, 1000).map(digest),
    callId: toolId && digest(toolId),
    command: type === "tool-start" && command !== undefined ? weigh(command, cwd ?? "/", heavyCommands) : undefined,
    outcome,
    activity: record && (needsSlot || type === "asking") ? await readActivity(agent.name, session, record) : undefined,
    hookPid: found && (found.shellPid ?? call.pid),
    line: needsSlot ? found?.line : undefined,
    outerTurnId,
  };
}
