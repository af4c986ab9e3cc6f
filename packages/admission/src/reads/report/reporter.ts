import { setImmediate } from "node:timers/promises";
import type { CallOptions, Report, ReportQuery, TurnRecord, TurnState } from "@turngate/contracts";
import type { Core } from "../../core.ts";
import { readRecords } from "../list.ts";
import { analyse } from "./analysis.ts";
import { Evidence } from "./evidence.ts";

const MAX_TURNS = 50_000;
const MAX_LIVE = 2000;
const PAGE_SIZE = 250;

/** The newest of the turns in a state, but the oldest of those that wait, since they are the ones that have been tried. */
async function* pagesOf(core: Core, state: TurnState, most: number): AsyncGenerator<TurnRecord[]> {
  let last: number | undefined;
  for (let read = 0; read < most; read += PAGE_SIZE) {
    const range = state === "waiting" ? { afterSeq: last ?? 0 } : { afterSeq: 0, beforeSeq: last, newestFirst: true };
    const page = await readRecords(core, { state, ...range, limit: PAGE_SIZE });
    yield page;
    if (page.length < PAGE_SIZE) return;
    last = page.at(-1)?.seq;
  }
}

async function build(core: Core, { sinceMs = Infinity }: ReportQuery, signal?: AbortSignal): Promise<Report> {
  signal?.throwIfAborted();
  const nowMs = core.machine.clock.wallMs();
  const providers = await core.inbox.read(({ scheduler }) => scheduler.settings.providers);
  const evidence = new Evidence(nowMs - sinceMs, nowMs, providers);
  // A turn that ends between two reads is in both, and counts as ended.
  const live = new Map<number, TurnRecord>();
  for (const state of ["waiting", "running", "suspended"] as const) {
    for await (const page of pagesOf(core, state, MAX_LIVE)) for (const turn of page) live.set(turn.seq, turn);
  }
  for await (const page of pagesOf(core, "ended", MAX_TURNS)) {
    signal?.throwIfAborted();
    for (const turn of page) {
      live.delete(turn.seq);
      evidence.add(turn);
    }
  }
  for (const turn of live.values()) evidence.add(turn);

  const steps = analyse(evidence);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}

const latest = new WeakMap<Core, Promise<unknown>>();

/** Builds reports one at a time, so that many callers cost admission no more than one does. */
export function report(core: Core, query: ReportQuery, { signal }: CallOptions): Promise<Report> {
  const built = Promise.allSettled([latest.get(core)]).then(() => build(core, query, signal));
  latest.set(core, built);
  return built;
}
