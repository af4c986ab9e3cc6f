import type { Usage } from "@turngate/contracts";
import {
  type BackoffBody,
  PRIORITIES,
  type Progress,
  type StoredSpec,
  TurngateError,
  type TurnRecord,
} from "@turngate/contracts";
import type { Callers } from "./callers.ts";
import { paymentsOf } from "./model/budgets.ts";
import { timeoutOf } from "./model/clocks.ts";
import {
  ownersOf,
  quotasNamedBy,
  quotasOf,
  type Route,
  type Row,
  rowsOf,
  tenantOf,
  threadOf,
  toolsAbove,
} from "./model/rows.ts";
import { prospectOf, withTurn } from "./model/waits.ts";
import type { World } from "./model/world.ts";
import { type Command, HERE, nth, THREADS, Violation } from "./scenario.ts";

// The commands whose results the model works out. Each is given to the scheduler and then, unless refused, to the model.

/** A call that would make `turn` wait is refused as a deadlock only if it is one, and always if it is locked out. */
function checkingDeadlock(world: World, turn: TurnRecord, act: () => void): void {
  const prospect = prospectOf(world, withTurn(world, turn), turn.id);
  try {
    act();
  } catch (error) {
    if (!(error instanceof TurngateError && error.code === "would_deadlock" && prospect === "ends")) throw error;
    throw new Violation("refusal", `${turn.id} was refused as a deadlock, but could have ended`);
  }
  if (prospect === "locked out") throw new Violation("deadlock", `${turn.id} was let in, but can never have its slots`);
}

/** Those whose work a waiting request or tool is give back what they paid on the quotas that it now needs. */
function standIn(
  world: World,
  row: Pick<Row, "spec" | "parent">,
  progress: Pick<Progress, "route" | "tenant" | "yielded">,
): void {
  const needs = quotasNamedBy(row.spec, progress).filter((quota) => !progress.yielded?.includes(quota));
  for (const owner of ownersOf(world.rows, row)) world.ledger.refund(owner, needs);
}

function isQueueFull({ settings, rows }: World, tenant: string | undefined): boolean {
  const waiting = rows.filter((row) => row.isWaiting && !row.parent && row.progress.tenant === tenant);
  return waiting.length >= (tenantOf(settings, tenant).maxWaiting ?? Infinity);
}

export function submit(
  callers: Callers,
  spec: StoredSpec,
  { variant, id = `t${++callers.serial}` }: Omit<Command, "name" | "pick">,
): void {
  const { service } = callers;
  const { scheduler, world } = service;
  const { holders } = world;
  const habit = callers.hasLeases ? nth(["waits", "waits", "renews", "dead"] as const, variant) : "waits";
  const origin = spec.host ?? HERE;
  const parent = world.rows.find((row) => row.id === spec.parentId);
  const inherited = (): Pick<StoredSpec, "priority" | "tenant"> => {
    const from = (parent ?? world.rows.find((row) => spec.kind && row.id === spec.callerId))?.progress;
    return { priority: spec.priority ?? from?.priority, tenant: spec.tenant ?? from?.tenant };
  };
  // Turns that are about to start do not count against a bound. The scheduler would start them unseen.
  if (!parent && isQueueFull(world, inherited().tenant)) service.pump();
  // That pump may have evicted the caller.
  const { priority, tenant } = inherited();
  const isFull = !parent && isQueueFull(world, tenant);
  service.note("submit", id, spec, habit === "waits" || spec.worker ? "" : `(holder ${habit})`);
  const above = spec.kind === "tool" ? toolsAbove(parent) : [];
  const yielded = above.flatMap(({ quotas }) => quotas);
  const act = (): void => {
    const { seq, progress } = scheduler.submit({ id, spec, origin });
    const age = parent?.progress.age ?? seq;
    if (progress.age !== age) throw new Violation("order", `${id} has the age ${progress.age}, not ${age}`);
    if (isFull) throw new Violation("hard limit", `${id} was let in above its tenant's maxWaiting`);
    if ((progress.priority ?? "normal") !== (priority ?? "normal") || progress.tenant !== tenant)
      throw new Violation("order", `${id} does not have the priority ${priority} and the tenant ${tenant}`);
    standIn(world, { spec, parent }, { tenant, yielded });
  };
  Object.assign(holders.of(id), { habit, heardAtMs: holders.nowMs });
  if (parent === undefined) act();
  else {
    const startNow = spec.startNow || undefined;
    const progress: Progress = { state: "waiting", age: 0, attempt: 0, submittedWallMs: 0, host: origin, startNow };
    Object.assign(progress, { priority, tenant });
    if (above.length > 0) Object.assign(progress, { nested: true, yielded });
    checkingDeadlock(world, { seq: Infinity, id, spec, progress }, act);
    // Only a holder that knows of its start has requests and children.
    const holder = holders.of(parent.id);
    if (holder.toldAttempt !== parent.progress.attempt) holder.excusedAtMs = holders.nowMs;
    holder.toldAttempt = parent.progress.attempt;
  }
  if (spec.worker === undefined) callers.setWait(id, habit === "waits");
}

function pay({ service: { world, time } }: Callers, row: Row, usage: Usage | undefined): void {
  world.payments = [...world.payments, ...paymentsOf(world.settings, row, usage, time.wallMs)];
}

export function finish(callers: Callers, row: Row, { finish: body = {} }: Command): void {
  const { ledger, rows } = callers.service.world;
  callers.send(row, "finish", body);
  ledger.finish(rows, row, body);
  pay(callers, row, body.usage);
}

function destination(from: Route, { provider = from.provider, model }: BackoffBody): Route {
  return { provider, model: model ?? (provider === from.provider ? from.model : undefined) };
}

export function backoff(callers: Callers, row: Row, { backoff: body = {}, variant }: Command): void {
  const { world, scheduler } = callers.service;
  const { id, spec, parent, progress: was } = row;
  const { progress } = scheduler.turns.get(id) as TurnRecord;
  const jitter = (variant % 5) / 4;
  const route = destination(was.route ?? spec, body);
  const act = (): void => callers.send(row, "backoff", { ...body, jitter }, true);
  // A tool goes on sharing what its parent and the tools above it have.
  const held = parent && row.isTool ? [parent, ...toolsAbove(parent)].flatMap(({ quotas }) => quotas) : [];
  const yielded = was.yielded?.filter((quota) => held.includes(quota));
  const waiting = { ...was, state: "waiting", route, returned: true, startNow: undefined, yielded } as const;
  if (parent && (body.provider || body.model)) checkingDeadlock(world, { ...row, progress: waiting }, act);
  else act();
  if (row.isWaiting || world.rows.some((each) => each.parent === row && each.blocksParent)) {
    throw new Violation("backoff", `${id} backed off while waiting, or with a blocking child`);
  }
  const notBeforeMs = world.ledger.backoff(row, body, jitter);
  pay(callers, row, body.usage ?? {});
  if (!was.stop) standIn(world, row, waiting);
  const due = was.stop
    ? [timeoutOf(was) ? "failed" : "cancelled"]
    : ["waiting", true, notBeforeMs, quotasOf(route), yielded];
  const found = progress.outcome
    ? [progress.outcome]
    : [progress.state, progress.returned, progress.notBeforeMs, quotasOf(progress.route ?? spec), progress.yielded];
  if (due.join() !== found.join()) throw new Violation("backoff", `${id} is [${found}], not [${due}]`);
}

export function suspend(callers: Callers, row: Row, { variant }: Command): void {
  const { world } = callers.service;
  const leaseMs = callers.hasLeases ? nth([undefined, 5000, 30_000], variant) : undefined;
  const [key, on] = [`k${variant % 2}`, nth([undefined, ...world.rows], variant >> 1)?.id];
  const progress = { ...row.progress, state: "suspended" as const };
  progress.suspensions = [...(progress.suspensions ?? []), [key, on ?? null]];
  checkingDeadlock(world, { ...row, progress }, () => callers.send(row, "suspend", { key, on, leaseMs }, !leaseMs));
  world.holders.of(row.id).suspendedAtMs.set(key, world.holders.nowMs);
}

const ROUTES = [{}, {}, { provider: "p" }, { provider: "q" }, { provider: "p", model: "m" }];

export function update(callers: Callers, row: Row, { variant }: Command, withPriority: boolean): void {
  const { world, scheduler } = callers.service;
  const { id, spec, progress: was } = row;
  const to: Route = withPriority ? nth(ROUTES, variant) : nth(ROUTES.slice(2), variant);
  const priority = withPriority ? nth(PRIORITIES, variant) : (was.priority ?? "normal");
  const edited = { ...was, priority, route: destination(was.route ?? spec, to) };
  const act = (): void => callers.send(row, "update", { ...to, priority });
  const isChecked = row.parent && row.isWaiting && (to.provider || priority !== (was.priority ?? "normal"));
  if (isChecked) checkingDeadlock(world, { ...row, progress: edited }, act);
  else act();
  standIn(world, row, edited);
  const [due, found] = [{ ...edited, state: "waiting" }, (scheduler.turns.get(id) as TurnRecord).progress].map(
    ({ state, age, place, priority = "normal", route = spec }) => `${[state, age, place, priority, quotasOf(route)]}`,
  );
  if (due !== found) throw new Violation("edit", `${id} is [${found}], not [${due}]`);
}

/** The turn goes where it was asked to, and its thread keeps the places that it had. */
export function move(callers: Callers, row: Row, { variant }: Command): void {
  const { world, scheduler } = callers.service;
  const was = threadOf(world.rows, row.spec.threadId);
  const before = nth([null, ...was.filter((each) => each !== row)], variant);
  callers.send(row, "move", {
    before: before && { seq: before.seq, id: before.id, spec: before.spec, progress: before.progress },
  });
  const due = was.filter((each) => each !== row);
  due.splice(before ? due.indexOf(before) : due.length, 0, row);
  const now = threadOf(rowsOf(scheduler.turns.values()), row.spec.threadId);
  const places = (rows: Row[]): string => `${rows.map(({ seq, progress }) => progress.place ?? seq)}`;
  const isAged = ({ seq, spec, progress }: Row): boolean => !!spec.parentId || progress.age === (progress.place ?? seq);
  if (now.some(({ id }, at) => id !== due[at]?.id) || places(now) !== places(was) || !now.every(isAged))
    throw new Violation(
      "edit",
      `the thread is [${now.map(({ id }) => id)}] at [${places(now)}], not [${due.map(({ id }) => id)}] at [${places(was)}]`,
    );
}

export function cancelThread({ service }: Callers, { pick }: Command): void {
  const threadId = nth(THREADS, pick);
  service.note("cancelThread", threadId);
  service.call(() => service.scheduler.apply("cancelThread", { threadId }), { threadId });
  const left = threadOf(service.world.rows, threadId).find(({ progress }) => !progress.stop);
  if (left) throw new Violation("edit", `${left.id} goes on although its thread was cancelled`);
}
