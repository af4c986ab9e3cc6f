import {
  type CallOptions,
  DEFAULT_PAGE_SIZE,
  type Input,
  type OperationName,
  type Output,
  type ProcessIdentity,
  type Turn,
  TurngateError,
  type TurnRecord,
} from "@turngate/contracts";
import { applySettingsPatch } from "@turngate/contracts/schemas";
import { checkAttempt, type LiveTurn, type Scheduler, wrongState } from "@turngate/scheduler";
import * as Effect from "effect/Effect";
import type { Batch } from "./batch.ts";
import type { Answer, Command } from "./command.ts";
import { type Core, SETTINGS_ENTRY } from "./core.ts";
import { checkSameContent, prepare } from "./submission.ts";
import type { Wait } from "./waits.ts";

/** A command whose answer has the operation's type. */
interface Plan<Out> extends Command {
  apply(batch: Batch): Answer<Out>;
}

export interface Call extends CallOptions {
  /** The host of a fleet whose server took the call, if it is not this one. */
  origin?: string;
  /** The process that a `renew` names, found before the call joined the queue. */
  process?: ProcessIdentity | null;
}

type Planner<Name extends OperationName> = (input: Input<Name>, core: Core, call: Call) => Plan<Output<Name>>;

interface TurnAction {
  live?(scheduler: Scheduler, turn: LiveTurn, batch: Batch): void;
  /** Default: the call is harmless, and answers with the turn. */
  ended?(record: TurnRecord): void;
  /** The caller is the holder, so the call renews its lease and the reply tells it of a start. */
  byHolder?: true;
}

function onTurn(core: Core, id: string, action: TurnAction, call: CallOptions = {}): Plan<Turn> {
  return {
    ids: [id],
    apply(batch: Batch): Answer<Turn> {
      const record = batch.require(id);
      const live = batch.live(record);
      if (live === undefined) action.ended?.(record);
      else action.live?.(batch.scheduler, live, batch);
      const held = action.byHolder ? batch.live(record) : undefined;
      if (held !== undefined) core.leases.touch(batch.scheduler, held, batch.time.nowMs);
      return () => {
        if (held !== undefined) core.leases.told(held);
        return batch.reply(record, call);
      };
    },
  };
}

function refuseEnded(record: TurnRecord): never {
  throw wrongState(record, "submit a new turn instead");
}

function onThread(isHeld: boolean): (input: Input<"holdThread">) => Plan<Output<"holdThread">> {
  return ({ threadId }) => ({
    apply({ scheduler }: Batch): Answer<Output<"holdThread">> {
      const changed = (isHeld ? scheduler.holdThread(threadId) : scheduler.unholdThread(threadId)).length;
      return () => ({ threadId, changed });
    },
  });
}

/** An action that makes no sense on an ended turn. */
function onLiveTurn(
  action: "hold" | "unhold" | "ready" | "startNow",
): (input: { id: string }, core: Core) => Plan<Turn> {
  return ({ id }, core) =>
    onTurn(core, id, {
      live: (scheduler, turn) => scheduler[action](turn),
      ended: refuseEnded,
    });
}

function onCooldowns(change: (scheduler: Scheduler) => void): Plan<Output<"cooldowns">> {
  return {
    apply({ scheduler }: Batch): Answer<Output<"cooldowns">> {
      change(scheduler);
      return () => scheduler.cooldowns();
    },
  };
}

function reading<Out>(answer: (batch: Batch) => ReturnType<Answer<Out>>): Plan<Out> {
  return { isRepeatable: true, apply: (batch) => () => answer(batch) };
}

const submit: Planner<"submit"> = (input, core, call) => {
  const { id, spec, payloadJson } = prepare(input);
  const ids = input.id === undefined || call.freshId ? [] : [id];
  if (spec.parentId !== undefined) ids.push(spec.parentId);
  const command: Plan<Output<"submit">> = {
    ids,
    apply(batch: Batch): Answer<Output<"submit">> {
      const { scheduler } = batch;
      const known = batch.find(id);
      if (known !== undefined) checkSameContent(id, known.spec, spec);
      else if (spec.parentId !== undefined) batch.require(spec.parentId, "parentId");
      const record =
        known ??
        scheduler.submit({
          id,
          spec,
          payloadJson,
          embeddedIn: core.embeddedIn,
          origin: call.origin,
          traceparent: call.traceparent,
        });
      batch.note(record);
      const live = batch.live(record);
      if (live !== undefined) core.leases.touch(scheduler, live, batch.time.nowMs);
      // Only a holder that knows of its start has requests and children.
      if (live?.parent) core.leases.told(live.parent);
      return () => {
        if (call.onQueued && known === undefined && record.progress.state === "waiting") {
          call.onQueued();
          return core.waits.open(waitAfter(command, id, core), batch.time.nowMs);
        }
        if (live !== undefined) core.leases.told(live);
        return { turn: batch.reply(record, call, known ? undefined : payloadJson), created: known === undefined };
      };
    },
  };
  return command;
};

const list: Planner<"list"> = ({ after = "0", limit = DEFAULT_PAGE_SIZE, ...filter }, core) => {
  if (!/^\d{1,15}$/.test(after)) {
    throw new TurngateError("invalid_request", "after: pass the `next` of the page before", { field: "after" });
  }
  return reading((batch) =>
    Effect.map(core.store.list({ ...filter, afterSeq: Number(after), limit: limit + 1 }), (records) => ({
      turns: records.slice(0, limit).map((record) => batch.summary(record)),
      next: records.length > limit ? String(records[limit - 1]?.seq) : null,
    })),
  );
};

function wait(input: Input<"wait">, core: Core): Wait & Plan<Turn> {
  const command: Wait & Plan<Turn> = {
    input,
    ids: [input.id],
    isRepeatable: true,
    dueAtMs: Infinity,
    dueSerial: 0,
    apply: (batch) => core.waits.apply(command, batch),
  };
  return command;
}

/** The wait that a submit goes on as, and that answers in its place. */
function waitAfter({ resolve, reject }: Command, id: string, core: Core): Wait {
  const command = wait({ id }, core);
  // V8 puts a function that is written straight into a property in the old generation, with all that it holds.
  const answer = (turn: unknown): void => resolve?.({ turn, created: true });
  command.resolve = answer;
  command.reject = reject;
  return command;
}

const updateSettings: Planner<"updateSettings"> = (patch, core) => ({
  apply({ scheduler }: Batch): Answer<Output<"updateSettings">> {
    const { overrides, settings } = applySettingsPatch(core.overrides, patch);
    if (JSON.stringify(overrides) !== JSON.stringify(core.overrides)) {
      core.overrides = overrides;
      scheduler.store(SETTINGS_ENTRY, overrides);
      scheduler.configure(settings);
    }
    return () => structuredClone(scheduler.settings);
  },
});

/** A report is no single step of the loop: it reads history a page at a time. */
export type PlannedName = Exclude<OperationName, "report">;

/** What each operation asks of the loop. Inputs have been validated. */
export const PLANNERS: { [Name in PlannedName]: Planner<Name> } = {
  submit,
  list,
  wait,
  updateSettings,
  get: ({ id }, core) => ({ ...onTurn(core, id, {}), isRepeatable: true }),
  renew: ({ id, attempt }, core, { process }) =>
    onTurn(core, id, {
      byHolder: true,
      ended: (record) => checkAttempt(record, attempt),
      live(scheduler: Scheduler, turn: LiveTurn): void {
        checkAttempt(turn, attempt);
        if (process) scheduler.registerProcess(turn, process);
      },
    }),
  finish(input, core, call) {
    const action: TurnAction = {
      ended: (record) => checkAttempt(record, input.attempt),
      live: (scheduler, turn) => scheduler.finish(turn, input),
    };
    return onTurn(core, input.id, action, call);
  },
  backoff: (input, core) =>
    onTurn(core, input.id, {
      byHolder: true,
      ended(record: TurnRecord): void {
        // With a stop requested a backoff ends the turn, and a repeat of it must be as harmless.
        if (record.progress.stop === undefined) refuseEnded(record);
      },
      live(scheduler: Scheduler, turn: LiveTurn): void {
        scheduler.backoff(turn, input, Math.random());
        core.telemetry.backedOff(turn);
      },
    }),
  cancel: ({ id }, core) => onTurn(core, id, { live: (scheduler, turn) => scheduler.cancel(turn) }),
  hold: onLiveTurn("hold"),
  unhold: onLiveTurn("unhold"),
  ready: onLiveTurn("ready"),
  suspend: (input, core) => ({
    ...onTurn(core, input.id, {
      byHolder: true,
      ended: refuseEnded,
      live(scheduler: Scheduler, turn: LiveTurn, batch: Batch): void {
        if (input.on !== undefined) batch.require(input.on, "on");
        scheduler.suspend(turn, input);
      },
    }),
    ids: input.on === undefined ? [input.id] : [input.id, input.on],
  }),
  resume: (input, core) =>
    onTurn(core, input.id, { byHolder: true, live: (scheduler, turn) => scheduler.resume(turn, input) }),
  acknowledge: ({ id, session, attempt }, core) =>
    onTurn(core, id, {
      ended: refuseEnded,
      live: (scheduler, turn) => core.workers.acknowledge(scheduler, turn, session, attempt),
    }),
  holdThread: onThread(true),
  unholdThread: onThread(false),
  renewWorker: (session, core) => ({
    apply({ time }: Batch): Answer<Output<"renewWorker">> {
      core.workers.renew(session, time.nowMs);
      return () => ({});
    },
  }),
  drainWorker: (session, core) => ({
    apply({ scheduler, time }: Batch): Answer<Output<"drainWorker">> {
      const { worker, instance } = core.workers.renew(session, time.nowMs);
      scheduler.drain(worker, instance);
      return () => ({});
    },
  }),
  startNow: onLiveTurn("startNow"),
  forceStop: ({ id }, core) =>
    onTurn(core, id, {
      live(scheduler: Scheduler, turn: LiveTurn, batch: Batch): void {
        scheduler.forceStop(turn);
        batch.onCommit(() => core.kill(turn));
      },
    }),
  cooldowns: () => reading(({ scheduler }) => scheduler.cooldowns()),
  setCooldown: (body) => onCooldowns((scheduler) => scheduler.setCooldown(body)),
  clearCooldown: (scope) => onCooldowns((scheduler) => scheduler.clearCooldown(scope)),
  status: () => reading(({ scheduler }) => scheduler.status()),
  settings: () => reading(({ scheduler }) => structuredClone(scheduler.settings)),
};
