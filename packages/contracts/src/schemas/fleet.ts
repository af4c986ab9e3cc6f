import * as Schema from "effect/Schema";
import type * as Types from "../host.ts";
import { decoderOf } from "./decoding/decoder.ts";
import { Count, Flag, integer, Name, object, optional } from "./fields.ts";
import { Activity, ancestor, Line, Process, Unowned, use } from "./sessions.ts";
import { Leftover } from "./status.ts";

const Reading = optional(Schema.NullOr(Schema.Finite));
const Tree = Schema.Union(
  Schema.mutable(Schema.Tuple(Name, Schema.Finite)),
  Schema.mutable(Schema.Tuple(Name, Schema.Finite, Schema.Finite)),
);

const HostSample = object<Types.HostSample>({
  readings: object<Types.HostSample["readings"]>({
    memorySome: Reading,
    memoryFull: Reading,
    cgroupMemoryFull: Reading,
    ioFull: Reading,
    macosLevel: Reading,
    availableMemory: Reading,
    cpu: Reading,
  }),
  memory: Schema.NullOr(
    object<NonNullable<Types.HostSample["memory"]>>({ totalBytes: Schema.Finite, availableBytes: Schema.Finite }),
  ),
  swapFreeBytes: optional(Schema.Finite),
  stalledMs: optional(Schema.Finite),
  cores: optional(Schema.Finite),
  trees: optional(Schema.mutable(Schema.Array(Tree))),
  leftovers: optional(Schema.mutable(Schema.Array(Leftover))),
});

const each = <Item>(item: Schema.Schema<Item>): Schema.Schema<Item[]> => Schema.mutable(Schema.Array(item));

const Branch = object<Types.Branch>({
  ...ancestor,
  ...use,
  name: Schema.String,
  cpuMs: Schema.Finite,
  orphans: each(Process),
});

const ProcessReport = object<Types.ProcessReport>({
  ageMs: Schema.Finite,
  ageErrorMs: Count,
  trees: each(
    object<Types.ProcessTree>({ ...ancestor, ...use, isAlive: Flag, terminal: optional(Name), branches: each(Branch) }),
  ),
  unowned: optional(Unowned),
});

type Seen = NonNullable<Types.HostReport["sessions"]>[number];

export const decodeHostReport = decoderOf(
  object<Types.HostReport>({
    host: Name,
    sample: HostSample,
    ageMs: integer(0),
    gone: each(Process),
    processes: optional(ProcessReport),
    sessions: optional(each(object<Seen>({ id: Schema.String, revision: Count, activity: optional(Activity) }))),
  }),
);

export const decodeOrigin = decoderOf(
  object<Types.Origin>({ host: Name, process: optional(Schema.NullOr(Process)), line: optional(Line) }),
);
