import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";

const SPANS_KEPT = 64;

/** Call after each change of a turn's record. It notes when the turn lent its slots, so that a report can leave that out. */
export function keepSuspendedTimes({ time: { wallMs } }: State, { progress }: LiveTurn): void {
  const { state, suspendedWallMs: spans = [] } = progress;
  const last = spans.at(-1);
  const isOpen = last !== undefined && last[1] === undefined;
  if (state === "waiting") {
    if (last !== undefined) progress.suspendedWallMs = undefined;
  } else if (state !== "suspended") {
    if (isOpen) progress.suspendedWallMs = [...spans.slice(0, -1), [last[0], wallMs]];
  } else if (!isOpen) {
    progress.suspendedWallMs = [...(spans.length < SPANS_KEPT ? spans : withOldestJoined(spans)), [wallMs]];
  }
}

type Span = [from: number, to?: number];

/** The oldest span moves up against the next, which keeps their total length. */
function withOldestJoined(spans: Span[]): Span[] {
  const [[from, to = from], [nextFrom, nextTo], ...rest] = spans as [Span, Span, ...Span[]];
  return [[nextFrom - (to - from), nextTo], ...rest];
}
