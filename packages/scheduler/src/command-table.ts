import type { CancelBody, Input, Precondition, ProcessIdentity, TurnRecord, WaitBody } from "@turngate/contracts";
import { touch } from "./clocks/timeouts.ts";
import { atOnce, type Slices } from "./collections/slices.ts";
import {
  backoff,
  clearCooldown,
  clearPoolDebt,
  noteRefusal,
  reportRates,
  reportWindows,
  setCooldown,
} from "./commands/backoff.ts";
import { configure } from "./commands/configure.ts";
import {
  cancel,
  cancelThread,
  finish,
  forceStop,
  hold,
  registerProcess,
  setThreadHeld,
  startNow,
} from "./commands/control.ts";
import { edit, move } from "./commands/edits.ts";
import { renameProcess } from "./commands/submit.ts";
import { loseEmbedded, renew } from "./holders/lapses.ts";
import { acknowledge, attach, detach, drainWorker, renewWorker } from "./holders/workers.ts";
import { clean, forceStopThread } from "./host-orders.ts";
import { observe } from "./host-reports.ts";
import { forgetProfile } from "./hosts/profiles.ts";
import { learnHeavy } from "./hosts/weights.ts";
import { hear } from "./sessions/events.ts";
import { checkAttempt, checkPrecondition, wrongState } from "./state/errors.ts";
import type { LiveTurn } from "./state/model.ts";
import type { State } from "./state/state.ts";
import { setFlag } from "./turns/indexes.ts";
import { closeSuspension, openSuspension } from "./turns/suspension.ts";

/** Longer than the time between two refreshes of `top`, so that every host of a fleet has heard by the next. */
const CLOSE_LOOK_MS = 5000;

interface TurnCommand<Body> {
  live?(state: State, turn: LiveTurn, body: Body): void;
  /** Throws to refuse the command on an ended turn. Default: it is harmless there. */
  ended?(record: TurnRecord, body: Body): void;
  /** The caller is the holder, so the command renews its lease, and the reply tells it of a start. */
  byHolder?(body: Body): boolean;
}

const on = <Body = unknown>(command: TurnCommand<Body>): TurnCommand<Body> => command;
type Operated = { operatedBy?: string };

const byHolder = (): boolean => true;
const sameAttempt = (record: TurnRecord, body: { attempt?: number }): void => checkAttempt(record, body.attempt);

function refused(record: TurnRecord): never {
  throw wrongState(record, "submit a new turn instead");
}

/** What can be done to one turn. */
const TURN_COMMANDS = {
  get: on({}),
  /** A submit of an id that is known, with the same content. */
  resubmit: on({ byHolder, live: renameProcess }),
  // Whoever waits for a turn's end is an onlooker, and must not keep a dead holder's turn alive.
  wait: on<WaitBody>({ byHolder: ({ until }) => until !== "end" }),
  renew: on<{ attempt?: number; process?: ProcessIdentity | null }>({
    byHolder,
    live: registerProcess,
    ended: sameAttempt,
  }),
  acknowledge: on({ byHolder, live: acknowledge, ended: refused }),
  finish: on({ live: finish, ended: sameAttempt }),
  // With a stop requested a backoff ends the turn, and a repeat of it must be as harmless.
  backoff: on({ byHolder, live: backoff, ended: (record) => record.progress.stop ?? refused(record) }),
  noteRefusal: on({ live: noteRefusal, ended: refused }),
  reportRates: on({ live: reportRates, ended: refused }),
  suspend: on({ byHolder: ({ leaseMs }) => leaseMs === undefined, live: openSuspension, ended: refused }),
  resume: on({ byHolder, live: closeSuspension }),
  cancel: on<CancelBody>({
    live: cancel,
    ended(record, { ifWaiting }): void {
      if (ifWaiting && record.progress.startedWallMs !== undefined) throw wrongState(record, "it had started");
    },
  }),
  update: on({ live: edit, ended: refused }),
  move: on({ live: move, ended: refused }),
  touch: on<{ attempt?: number }>({
    live(state, turn, body): void {
      sameAttempt(turn, body);
      touch(state, turn);
    },
    ended: sameAttempt,
  }),
  forceStop: on<Precondition & Operated>({ live: forceStop }),
  hold: on({ live: hold, ended: refused }),
  unhold: on({ live: (state, turn) => setFlag(state, turn, "held", false), ended: refused }),
  ready: on({ live: (state, turn) => setFlag(state, turn, "preparing", false), ended: refused }),
  startNow: on<Precondition & Operated>({ live: startNow, ended: refused }),
};

/** What can be done to the queue as a whole, and may touch every waiting turn. */
export const LONG_COMMANDS = {
  holdThread: (state: State, { threadId }: Input<"holdThread">): Slices<number> => setThreadHeld(state, threadId, true),
  unholdThread: (state: State, { threadId }: Input<"holdThread">): Slices<number> =>
    setThreadHeld(state, threadId, false),
  cancelThread,
  attach,
  drainWorker,
  detach,
  configure,
};

const SHORT_COMMANDS = {
  setCooldown,
  clearCooldown,
  clearPoolDebt,
  reportWindows,
  renewWorker,
  loseEmbedded,
  observe,
  hear,
  forceStopThread,
  clean,
  forgetProfile,
  learnHeavy,
  lookClosely({ presence }: State): void {
    presence.closeLookUntilMs = presence.nowMs + CLOSE_LOOK_MS;
  },
};

const COMMANDS = { ...SHORT_COMMANDS, ...LONG_COMMANDS };

export type TurnCommandName = keyof typeof TURN_COMMANDS;
export type TurnCommandBody<Name extends TurnCommandName> =
  (typeof TURN_COMMANDS)[Name] extends TurnCommand<infer Body> ? Body : never;
export type CommandName = keyof typeof COMMANDS;
export type CommandBody<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[1];
export type LongCommandName = keyof typeof LONG_COMMANDS;
type Finished<Result> = Result extends Slices<infer Last> ? Last : Result;
export type CommandResult<Name extends CommandName> = Finished<ReturnType<(typeof COMMANDS)[Name]>>;

export function applyToQueue(state: State, name: CommandName, body: unknown): unknown {
  const result = (COMMANDS[name] as (state: State, body: unknown) => unknown)(state, body);
  return name in LONG_COMMANDS ? atOnce(result as Slices<unknown>) : result;
}

/** Gives whether the command was the holder's. */
export function applyToTurn(state: State, name: TurnCommandName, record: TurnRecord, body: unknown): boolean {
  const command = TURN_COMMANDS[name] as TurnCommand<unknown>;
  const turn = state.turns.get(record.id);
  checkPrecondition(turn ?? record, (body ?? {}) as Precondition);
  if (turn === undefined) command.ended?.(record, body);
  else command.live?.(state, turn, body);
  if (turn === undefined || !command.byHolder?.(body)) return false;
  renew(state, turn);
  return turn.spec.worker === undefined;
}
