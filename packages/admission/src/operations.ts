import type { Input, OperationName, Output, ThreadChange, Turn, TurnRecord } from "@turngate/contracts";
import { newId } from "@turngate/contracts";
import { applySettingsPatch } from "@turngate/contracts/schemas";
import { type Scheduler, type Slices, type TurnCommandBody, type TurnCommandName } from "@turngate/scheduler";
import { type Core, SETTINGS_ENTRY } from "./core.ts";
import type { Handler } from "./handler.ts";
import type { Batch } from "./loop/batch.ts";
import type { Command } from "./loop/command.ts";
import { previewSettings } from "./reads/history-loss.ts";
import { list } from "./reads/list.ts";
import { report } from "./reads/report/reporter.ts";
import { timelineDetail } from "./reads/timeline/detail.ts";
import { digestOf, submit, submitAll } from "./submission.ts";

type BodyOf<Name extends TurnCommandName> = { id: string } & TurnCommandBody<Name>;

/** Gives a command of the scheduler's to one turn, and answers with the turn. */
function turnCommand<Name extends TurnCommandName>(name: Name, body: BodyOf<Name>): Command<Turn> {
  const { id } = body;
  let isByHolder = false;
  return {
    ids: () => [id],
    isRepeatable: name === "get",
    apply(batch): void {
      isByHolder = batch.scheduler.applyTo(batch.require(id), name, body);
    },
    answer(batch): Turn {
      if (isByHolder) batch.scheduler.told(id);
      return batch.view(batch.require(id));
    },
  };
}

function onTurn<Name extends TurnCommandName>(name: Name): (core: Core, body: BodyOf<Name>) => Promise<Turn> {
  return ({ inbox }, body) => inbox.ask(turnCommand(name, body));
}

/** Changes the queue as a whole, and answers from the scheduler once that is committed. */
function onQueue<Result, Out>(
  { inbox }: Core,
  change: (scheduler: Scheduler) => Result,
  answer: (scheduler: Scheduler, result: Result) => Out,
): Promise<Out> {
  let result: Result;
  return inbox.ask({
    apply({ scheduler }): void {
      result = change(scheduler);
    },
    answer: ({ scheduler }) => answer(scheduler, result),
  });
}

function onThread(
  name: "holdThread" | "unholdThread" | "cancelThread",
): (core: Core, input: Input<"holdThread">) => Promise<ThreadChange> {
  return ({ inbox }, { threadId }) => {
    let changed = 0;
    return inbox.ask({
      *applyInSlices({ scheduler }): Slices {
        changed = yield* scheduler.applyInSlices(name, { threadId });
      },
      answer: () => ({ threadId, changed }),
    });
  };
}

const nothing = (): Record<never, never> => ({});
const cooldowns = (scheduler: Scheduler): Output<"cooldowns"> => scheduler.cooldowns();
const settings = (scheduler: Scheduler): Output<"settings"> => structuredClone(scheduler.settings);

const suspend: Handler<"suspend"> = ({ inbox }, input) => {
  const command = turnCommand("suspend", input);
  return inbox.ask({
    ...command,
    ids: () => [input.id, input.on ?? []].flat(),
    apply(batch: Batch): void {
      batch.require(input.id);
      if (input.on !== undefined) batch.require(input.on, "on");
      command.apply?.(batch);
    },
  });
};

const update: Handler<"update"> = (core, { payload, ...rest }) =>
  onTurn("update")(
    core,
    payload === undefined ? rest : { ...rest, payloadJson: JSON.stringify(payload), payloadDigest: digestOf(payload) },
  );

const move: Handler<"move"> = ({ inbox }, { id, before, ...precondition }) =>
  inbox.ask({
    ids: () => [id, before ?? []].flat(),
    apply(batch): void {
      const record = batch.require(id);
      const next = before === null ? null : batch.require(before, "before");
      batch.scheduler.applyTo(record, "move", { ...precondition, before: next });
    },
    answer: (batch) => batch.view(batch.require(id)),
  });

const backoff: Handler<"backoff"> = ({ inbox, telemetry }, input) => {
  const command = turnCommand("backoff", { ...input, jitter: Math.random() });
  return inbox.ask({
    ...command,
    apply(batch: Batch): void {
      command.apply?.(batch);
      telemetry.backedOff(input.id);
    },
  });
};

/** An embedding program may exit as soon as it has the answer. */
const forceStop: Handler<"forceStop"> = async (core, input, { operatedBy }) => {
  const turn = await onTurn("forceStop")(core, { ...input, operatedBy });
  await core.kills.untilCertain(input.id);
  return turn;
};

/** Answers once this host has been sampled again, and so has carried out the orders that follow from the change. */
async function thenSample<Result>(core: Core, change: (scheduler: Scheduler) => Result): Promise<Result> {
  const result = await onQueue(core, change, (_, changed) => changed);
  await core.sampler.sample();
  return result;
}

/** An event that may have ended a heavy command is followed by a sample, so that its room is free as the hook returns. */
const sessionEvent: Handler<"sessionEvent"> = async ({ inbox, sampler }, event, { origin }) => {
  let awaited: TurnRecord | undefined;
  let needsListing = false;
  let note: string | undefined;
  const turn = await inbox.ask({
    ids: () => (event.type === "abandon" ? [] : [event.id]),
    apply(batch): void {
      const { scheduler } = batch;
      // Repeated through a failover, the event may find that its turn has come and gone.
      const id = event.type !== "abandon" && batch.find(event.id) ? newId() : event.id;
      ({ awaited, needsListing, note } = scheduler.apply("hear", { ...event, id, host: origin }));
    },
    answer(batch): Turn | null {
      if (awaited?.progress.heldBySession) batch.scheduler.told(awaited.id);
      return awaited ? batch.scheduler.view(awaited) : null;
    },
  });
  if (needsListing && turn === null && origin === undefined) await sampler.sample();
  if (event.command !== undefined && turn?.state !== "waiting") sampler.expectCommand();
  return { turn, note: note ?? null };
};

const status: Handler<"status"> = async (core, { fresh }) => {
  if (fresh) await thenSample(core, (scheduler) => scheduler.apply("lookClosely", undefined));
  return core.inbox.read(({ scheduler }) => scheduler.status());
};

const updateSettings: Handler<"updateSettings"> = (core, patch) =>
  core.inbox.ask({
    *applyInSlices({ scheduler }): Slices {
      const { overrides, settings: changed } = applySettingsPatch(core.overrides, patch, core.defaults);
      // Settings that name thousands of tenants take as long to check as a slice does.
      yield;
      if (JSON.stringify(overrides) === JSON.stringify(core.overrides)) return;
      core.overrides = overrides;
      scheduler.store(SETTINGS_ENTRY, overrides);
      yield* scheduler.applyInSlices("configure", changed);
    },
    answer: ({ scheduler }) => settings(scheduler),
  });

export const HANDLERS: { [Name in OperationName]: Handler<Name> } = {
  submit,
  submitAll,
  suspend,
  backoff,
  update,
  move,
  previewSettings,
  updateSettings,
  list,
  report,
  timelineDetail,
  wait: ({ waits }, input, { signal }) => waits.wait(input, signal),
  renew(core, input, { process }) {
    if (process) core.sampler.expectCommand();
    return onTurn("renew")(core, { ...input, process });
  },
  get: onTurn("get"),
  finish: onTurn("finish"),
  cancel: onTurn("cancel"),
  touch: onTurn("touch"),
  noteRefusal: onTurn("noteRefusal"),
  reportRates: onTurn("reportRates"),
  hold: onTurn("hold"),
  unhold: onTurn("unhold"),
  ready: onTurn("ready"),
  resume: onTurn("resume"),
  acknowledge: onTurn("acknowledge"),
  startNow: (core, input, { operatedBy }) => onTurn("startNow")(core, { ...input, operatedBy }),
  forceStop,
  holdThread: onThread("holdThread"),
  unholdThread: onThread("unholdThread"),
  cancelThread: onThread("cancelThread"),
  renewWorker: (core, input) => onQueue(core, (scheduler) => scheduler.apply("renewWorker", input), nothing),
  drainWorker: ({ inbox }, input) =>
    inbox.ask({ applyInSlices: ({ scheduler }) => scheduler.applyInSlices("drainWorker", input), answer: nothing }),
  setCooldown: (core, input) => onQueue(core, (scheduler) => scheduler.apply("setCooldown", input), cooldowns),
  clearCooldown: (core, input) => onQueue(core, (scheduler) => scheduler.apply("clearCooldown", input), cooldowns),
  clearPoolDebt: (core, input) => onQueue(core, (scheduler) => scheduler.apply("clearPoolDebt", input), nothing),
  reportWindows: (core, input) =>
    onQueue(
      core,
      (scheduler) => scheduler.apply("reportWindows", input),
      (scheduler) => scheduler.accountStatus(input.provider, input.account),
    ),
  cooldowns: ({ inbox }) => inbox.read(({ scheduler }) => cooldowns(scheduler)),
  status,
  sessionEvent,
  forceStopThread: async (core, { threadId }, { operatedBy }) => ({
    threadId,
    changed: await thenSample(core, (scheduler) => scheduler.apply("forceStopThread", { threadId, operatedBy })),
  }),
  clean: async (core, { host, pids }, { origin }) => ({
    pids: await thenSample(core, (scheduler) => scheduler.apply("clean", { host: host ?? origin, pids })),
  }),
  owner: ({ inbox }, { turnId }, { origin, line = [] }) =>
    inbox.read(({ scheduler }) => scheduler.ownerOf(origin, line, turnId)),
  profiles: ({ inbox }) => inbox.read(({ scheduler }) => ({ profiles: scheduler.profiles() })),
  forgetProfile: (core, input) => onQueue(core, (scheduler) => scheduler.apply("forgetProfile", input), nothing),
  timeline: ({ inbox, timeline }, query) => inbox.read((batch) => timeline.read(query, batch)),
  settings: ({ inbox }) => inbox.read(({ scheduler }) => settings(scheduler)),
};
