import {
  type AttachBody,
  DEFAULT_LEASE_MS,
  DEFAULT_MAX_ATTEMPTS,
  type Input,
  TurngateError,
  type WorkerSession,
} from "@turngate/contracts";
import { instanceOf, leaseOf, noteTold, processLivesUntilMs, watchHolder } from "../clocks/leases.ts";
import { eachInSlices, type Slices } from "../collections/slices.ts";
import { joinLines } from "../line/lines.ts";
import { checkAttempt, fieldError } from "../state/errors.ts";
import type { LiveTurn } from "../state/model.ts";
import { instanceKey, type WorkerInstance } from "../state/presence.ts";
import type { State } from "../state/state.ts";
import { reconsider } from "../turns/indexes.ts";
import { undoStart } from "../turns/lifecycle.ts";
import { lose, review, setUnreported, withGrace } from "./lapses.ts";

const MAX_ATTACHMENTS = 1000;

/** Youngest first, so that a child is dealt with as itself before its parent's end dismisses it. */
function startedOn(state: State, { worker, name }: WorkerInstance): LiveTurn[] {
  return [...(state.startedOnInstance.get(instanceKey(worker, name)) ?? [])].sort((a, b) => b.seq - a.seq);
}

/** Call when an instance has begun or ceased to take turns. Only the first or last, anywhere or on its host, moves any. */
function* reconsiderWorker(state: State, changed: WorkerInstance): Slices {
  const { workers, isFleet } = state.presence;
  const others = [...(workers.get(changed.worker)?.values() ?? [])].filter(
    (each) => each !== changed && !each.draining,
  );
  if (others.some(({ host }) => !isFleet || host === changed.host)) return;
  yield* eachInSlices(state.turnsOfWorker.get(changed.worker) ?? [], (turn) => {
    if (others.length === 0 || turn.spec.host === changed.host) reconsider(state, turn);
    if (turn.lane?.head === turn) joinLines(state, turn.lane);
  });
}

function hear(state: State, instance: WorkerInstance): void {
  instance.seenAtMs = state.presence.nowMs;
  state.silentWorkers.set(instance, instance.seenAtMs + instance.leaseMs);
}

export function unreportedTo({ unreported }: State, worker: string, instance: string): string[] {
  return unreported.filter((report) => report[0] === worker && report[1] === instance).map(([, , id]) => id);
}

export interface Attached {
  instance: WorkerInstance;
  /** The ids of the turns that were lost in its absence. */
  lost: string[];
  /** The turns that it came back without, and whose processes live. */
  survivors: LiveTurn[];
}

/** Reconciles what the instance had started with what it still runs. */
export function* attach(state: State, body: AttachBody & { host: string }): Slices<Attached> {
  const { workers, nowMs } = state.presence;
  const { worker, session, host, instance: name = host, draining = false } = body;
  const { leaseMs = DEFAULT_LEASE_MS, maxAttempts = DEFAULT_MAX_ATTEMPTS } = body;
  const present = workers.get(worker)?.get(name);
  if (present !== undefined && present.session !== session) {
    const problem = `${name} of worker ${worker} is attached already; stop it, or give this one another instance`;
    throw fieldError("wrong_state", "instance", problem);
  }
  if (present === undefined && state.silentWorkers.size >= MAX_ATTACHMENTS) {
    throw new TurngateError("queue_full", `${MAX_ATTACHMENTS} workers are attached already; close some first`);
  }
  if (present !== undefined) yield* detach(state, present, "has attached again");

  const instance = { worker, name, session, host, draining, leaseMs, maxAttempts, seenAtMs: nowMs };
  workers.set(worker, (workers.get(worker) ?? new Map()).set(name, instance));
  hear(state, instance);
  const lost = unreportedTo(state, worker, name);
  if (lost.length > 0)
    setUnreported(
      state,
      state.unreported.filter(([, , id]) => !lost.includes(id)),
    );
  const running = new Set(body.stillRunning);
  const started = startedOn(state, instance);
  for (const turn of started) {
    leaseOf(state, turn).isAbandoned = !running.has(turn.id);
    if (turn.progress.acknowledgedBy === undefined) undoStart(state, turn);
    else if (running.has(turn.id) || processLivesUntilMs(state, turn) > nowMs) watchHolder(state, turn);
    else lose(state, turn);
  }
  yield* reconsiderWorker(state, instance);
  return { instance, lost, survivors: started.filter((turn) => turn.isStarted && !running.has(turn.id)) };
}

/** Starts that the instance never accepted wait again. The accepted ones stay counted. */
export function* detach(state: State, instance: WorkerInstance, why = "has left"): Slices {
  const { workers, nowMs } = state.presence;
  const instances = workers.get(instance.worker);
  if (instances?.get(instance.name) !== instance) return;
  instance.detachedFor = why;
  state.journal.detached.push(instance);
  instances.delete(instance.name);
  if (instances.size === 0) workers.delete(instance.worker);
  state.silentWorkers.set(instance, undefined);
  yield* reconsiderWorker(state, instance);
  for (const turn of startedOn(state, instance)) {
    leaseOf(state, turn).seenAtMs = nowMs;
    if (turn.progress.acknowledgedBy === undefined) undoStart(state, turn);
    else watchHolder(state, turn);
  }
}

export function renewWorker(state: State, { worker, session }: WorkerSession): WorkerInstance {
  const instance = [...(state.presence.workers.get(worker)?.values() ?? [])].find((each) => each.session === session);
  if (instance === undefined) {
    const problem = `worker ${worker} has no session ${session} attached; attach again`;
    throw fieldError("wrong_state", "session", problem);
  }
  hear(state, instance);
  return instance;
}

export function* drainWorker(state: State, body: Input<"drainWorker">): Slices {
  const instance = renewWorker(state, body);
  instance.draining = true;
  instance.closing ||= body.closing;
  yield* reconsiderWorker(state, instance);
  for (const turn of body.closing ? startedOn(state, instance) : []) {
    if (turn.spec.ifLost !== "requeue" || turn.progress.acknowledgedBy !== instance.session) continue;
    turn.progress.handedBack = true;
    state.journal.store(turn);
  }
}

/**
 * One session alone can accept a start, so no attempt is worked on twice. It may repeat itself, attached or not.
 * A turn that its instance came back without is nobody's, so the new session may adopt it.
 */
export function acknowledge(state: State, turn: LiveTurn, { session, attempt, adopt }: Input<"acknowledge">): void {
  const { progress, spec } = turn;
  if (turn.isStarted) checkAttempt(turn, attempt);
  const instance = instanceOf(state, turn);
  if (adopt && turn.isStarted && instance?.session === session && leaseOf(state, turn).isAbandoned) {
    leaseOf(state, turn).isAbandoned = false;
    progress.acknowledgedBy = progress.handedBack = undefined;
  }
  if (progress.acknowledgedBy === session) return;
  const isOffered = spec.worker === undefined ? turn.isStarted : instance?.session === session;
  if (progress.acknowledgedBy !== undefined || !isOffered) {
    throw new TurngateError("wrong_state", `Turn ${turn.id} is not offered to this session: do not work on it`);
  }
  progress.acknowledgedBy = session;
  if (spec.ifLost === "requeue") progress.maxAttempts = instance?.maxAttempts;
  state.journal.store(turn);
  noteTold(state, turn);
  watchHolder(state, turn);
}

/** Acts on every silence that has gone on too long. */
export function* lapseHolders(state: State): Slices {
  const { nowMs } = state.presence;
  for (const instance of state.silentWorkers.takeDue(nowMs)) {
    const atMs = withGrace(state, instance.seenAtMs + instance.leaseMs, instance.leaseMs);
    if (atMs > nowMs) state.silentWorkers.set(instance, atMs);
    else yield* detach(state, instance, "did not renew in time");
  }
  for (const turn of state.lapses.takeDue(nowMs)) {
    const instance = review(state, turn);
    if (instance !== undefined) yield* detach(state, instance, `did not acknowledge turn ${turn.id} in time`);
  }
}
