import * as Schema from "effect/Schema";
import type * as Types from "../guard.ts";
import { GUARD_ACTS } from "../guard.ts";
import { Flag, Name, object, oneOf } from "./fields.ts";
import { Time } from "./turn.ts";

const subject = {
  label: Schema.String,
  owner: Schema.String,
  turnId: Schema.NullOr(Name),
  threadId: Schema.NullOr(Name),
  bytes: Schema.Finite,
};

export const GuardStatus = object<Types.GuardStatus>(
  {
    isShort: Flag,
    pauseBelowBytes: Schema.Finite,
    paused: Schema.Array(object<Types.PausedCommand>({ ...subject, pausedMs: Schema.Finite })),
    culprit: Schema.NullOr(object<{ name: string; bytes: number }>({ name: Schema.String, bytes: Schema.Finite })),
    acts: Schema.Array(
      object<Types.GuardAct>({
        ...subject,
        at: Time,
        act: oneOf(...GUARD_ACTS),
        availableBytes: Schema.Finite,
        message: Schema.String,
      }),
    ),
  },
  "GuardStatus",
);
