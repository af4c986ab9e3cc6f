import * as Schema from "effect/Schema";
import type * as Host from "../host.ts";
import type * as Types from "../sessions.ts";
import { AGENT_MODES, SESSION_EVENTS, WEIGHTS } from "../sessions.ts";
import { Count, type Fields, Figure, Flag, Label, list, Name, object, oneOf, optional, Pid, text } from "./fields.ts";
import { Time } from "./turn.ts";

const Path = text(4096);
const OptionalName = Schema.NullOr(Name);

const identity: Fields<Host.ProcessIdentity> = { pid: Pid, startTime: Name };
export const ancestor: Fields<Host.Ancestor> = { ...identity, ageMs: Schema.Finite };
export const use: Fields<Host.ResourceUse> = { bytes: Schema.Finite, cores: Schema.Finite };
export const Process = object<Host.ProcessIdentity>(identity);
export const Line = list(object<Host.Ancestor>(ancestor), 256);

export const Activity = object<Host.Activity>({
  state: oneOf("busy", "asking", "idle"),
  sinceMs: Schema.Finite,
  outcome: optional(oneOf("failed", "cancelled")),
});

export const Unowned = object<Host.Unowned>({
  ...use,
  programs: Schema.Array(
    object<Host.Program>({ ...use, name: Schema.String, count: Count, largestBytes: Schema.Finite }),
  ),
});

export const SessionEvent = object<Types.SessionEvent>({
  type: oneOf(...SESSION_EVENTS),
  source: object<Types.SessionSource>({
    agent: Name,
    threadId: Name,
    title: Name,
    mode: optional(oneOf(...AGENT_MODES)),
    project: optional(Name),
    cwd: optional(Path),
    process: optional(Process),
    agentProcess: optional(Process),
    marks: optional(Schema.Array(Label).pipe(Schema.maxItems(8))),
    recordPath: optional(Path),
  }),
  id: Name,
  subagent: optional(Name),
  subagents: optional(Schema.Array(Name).pipe(Schema.maxItems(1000))),
  callId: optional(Name),
  command: optional(
    object<Types.CommandKind>({
      profile: Name,
      label: Label,
      weight: oneOf(...WEIGHTS),
      isPinned: optional(Flag),
      parts: optional(Schema.Array(Name).pipe(Schema.maxItems(200))),
      usesDaemon: optional(Flag),
    }),
  ),
  outcome: optional(oneOf("failed", "cancelled")),
  activity: optional(Activity),
  hookPid: optional(Pid),
  line: optional(Line),
  outerTurnId: optional(Name),
});

export const Owner = object<Types.Owner>(
  { parentOfTurn: OptionalName, parentOfTool: OptionalName, label: Schema.NullOr(Label) },
  "Owner",
);

const processStatus: Fields<Types.ProcessStatus> = { ...use, pid: Pid, name: Schema.String, ageMs: Schema.Finite };
const Processes = Schema.Array(object<Types.ProcessStatus>(processStatus, "ProcessStatus"));

export const SessionStatus = object<Types.SessionStatus>(
  {
    ...use,
    id: Schema.String,
    label: Schema.String,
    agent: OptionalName,
    threadId: OptionalName,
    project: OptionalName,
    terminal: OptionalName,
    state: oneOf("idle", "waiting", "working", "asking", "ended"),
    turnId: OptionalName,
    pid: Schema.NullOr(Pid),
    ageMs: Figure,
    own: object<Host.ResourceUse>(use),
    helpers: Processes,
    commands: Schema.Array(
      object<Types.CommandStatus>({
        ...processStatus,
        state: oneOf("running", "paused", "quiet"),
        toolId: OptionalName,
      }),
    ),
    leftovers: Processes,
  },
  "SessionStatus",
);

export const Profile = object<Types.Profile>(
  {
    name: Name,
    runs: Count,
    usualBytes: Figure,
    largestBytes: Figure,
    cores: Figure,
    weight: Schema.NullOr(oneOf("heavy", "light")),
    lastRunAt: Time,
  },
  "Profile",
);
