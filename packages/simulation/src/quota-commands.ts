import { type BackoffBody, type CooldownScope, type StoredSpec, TurngateError } from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import { wouldLock } from "./reference/ledger.ts";
import { quotasOf, type Route, type Row } from "./reference/world.ts";
import { type Command, Violation } from "./scenario.ts";
import type { Service } from "./service.ts";

// The commands that change a quota's record. Each is given to the scheduler and then, unless refused, to the ledger.

export const rowIn = (rows: readonly Row[], id: string | undefined): Row => rows.find((row) => row.id === id) as Row;

/** A request may be refused as a deadlock only if it is one. The final drain finds those that were wrongly let in. */
function asRequest(service: Service, rows: Row[], parentId: string, wanted: string[], act: () => void): void {
  try {
    act();
  } catch (error) {
    const isRefused = error instanceof TurngateError && error.code === "would_deadlock";
    if (!isRefused || wouldLock(service.ledger.world, rows, parentId, wanted)) throw error;
    throw new Violation("refusal", `a request of ${parentId} was refused, but could have started`);
  }
}

export function submit(service: Service, spec: StoredSpec, id = service.newId()): void {
  service.note("submit", id, spec);
  const act = (): void => void service.scheduler.submit({ id, spec });
  if (spec.kind === "request" && spec.parentId !== undefined) {
    const [rows, wanted] = [service.rows(), quotasOf(spec, spec.pools)];
    asRequest(service, rows, spec.parentId, wanted, act);
    service.ledger.standIn(rowIn(rows, spec.parentId), wanted);
  } else {
    act();
  }
  service.submitted.push(id);
}

export function finish(service: Service, turn: LiveTurn, { finish: body = {} }: Command): void {
  if (body.usage || body.outcome) service.note("  with", body);
  const rows = service.rows();
  service.mayEnd.add(turn.id);
  service.scheduler.finish(turn, body);
  service.ledger.finish(rows, rowIn(rows, turn.id), body);
}

function destination(from: Route, { provider = from.provider, model }: BackoffBody): Route {
  return { provider, model: model ?? (provider === from.provider ? from.model : undefined) };
}

export function backoff(service: Service, turn: LiveTurn, { backoff: body = {}, variant }: Command): void {
  const jitter = (variant % 5) / 4;
  service.note("  with", body, { jitter });
  const rows = service.rows();
  const row = rowIn(rows, turn.id);
  const parentId = row.takesHost ? undefined : row.parentId;
  const route = destination(row.route, body);
  const wanted = quotasOf(route, turn.spec.pools);
  const isStopping = turn.progress.stop !== undefined;
  for (const each of rows) if (each.parentId === turn.id || (each === row && isStopping)) service.mayEnd.add(each.id);
  const act = (): void => service.scheduler.backoff(turn, body, jitter);
  if (parentId === undefined) act();
  else asRequest(service, rows, parentId, wanted, act);
  if (row.state === "waiting" || rows.some((each) => each.parentId === turn.id && each.blocksParent)) {
    throw new Violation("backoff", `${turn.id} backed off while waiting, or with a blocking child`);
  }
  const notBeforeMs = service.ledger.backoff(row, body, jitter);
  if (parentId !== undefined && !isStopping) service.ledger.standIn(rowIn(rows, parentId), wanted);

  const { progress, spec } = turn;
  const due = isStopping ? ["cancelled"] : ["waiting", true, notBeforeMs, quotasOf(route)];
  const found = progress.outcome
    ? [progress.outcome]
    : [progress.state, progress.returned, progress.notBeforeMs, quotasOf(progress.route ?? spec)];
  if (due.join() !== found.join()) throw new Violation("backoff", `${turn.id} is [${found}], not [${due}]`);
}

/** Starts that an instance never accepted are undone, and so refunded, when it attaches or detaches. */
export function refundOffers(service: Service, instance: string): void {
  for (const row of service.rows()) {
    const { progress } = row.record;
    if (progress.instance === instance && progress.acknowledgedBy === undefined) service.ledger.refund(row);
  }
}

const SCOPES = [{ provider: "p" }, { provider: "q" }, { provider: "p", model: "m" }];
const COOLDOWNS_MS = [0, 1, 1000, 10_000, 61_000];

export function setCooldown(service: Service, { pick, variant }: Command): void {
  const durationMs = COOLDOWNS_MS[variant % COOLDOWNS_MS.length] as number;
  const body = { ...(SCOPES[pick % SCOPES.length] as CooldownScope), durationMs, atLeast: variant % 2 === 0 };
  service.note("setCooldown", body);
  service.scheduler.setCooldown(body);
  service.ledger.setCooldown(body);
}

export function clearCooldown(service: Service, { pick }: Command): void {
  const scope = SCOPES[pick % SCOPES.length] as CooldownScope;
  service.note("clearCooldown", scope);
  service.scheduler.clearCooldown(scope);
  service.ledger.clearCooldown(scope);
}
