import { messageOf, type TimelinePoint } from "@turngate/contracts";
import { call } from "../../api.ts";
import { type Cell, cell } from "../../cell.ts";
import { nowMs } from "../../feed/store.ts";

/** A server under load may miss a step or two. A longer silence is a gap. */
const MAX_STEPS_MISSED = 3;

interface Moment extends TimelinePoint {
  atMs: number;
}

interface Recording {
  /** `null` until the server has answered. */
  moments: readonly Moment[] | null;
  problem: string | null;
}

interface Span extends Cell<Recording> {
  spanMs: number;
  stepMs: number;
}

/** The server's timeline. While anything shows it, what is new is asked for at each step of the server's clock. */
function span(spanMs: number, stepMs: number, leastMs: number): Span {
  const recording = cell<Recording>({ moments: null, problem: null });
  let isAsking = false;
  let askedStep: number | undefined;
  const update = async (): Promise<void> => {
    const step = Math.floor(nowMs.get() / stepMs);
    if (isAsking || step === askedStep || document.hidden) return;
    isAsking = true;
    const { moments } = recording.get();
    const missingMs = nowMs.get() - (moments?.at(-1)?.atMs ?? 0) + 2 * stepMs;
    try {
      const { points } = await call("timeline", { sinceMs: Math.min(spanMs, Math.max(leastMs, missingMs)) });
      const fresh = points.map((point) => ({ ...point, atMs: Date.parse(point.at) }));
      const older = (moments ?? []).filter(({ atMs }) => atMs < (fresh[0]?.atMs ?? Infinity));
      recording.set({ moments: [...older, ...fresh].filter(({ atMs }) => atMs > nowMs.get() - spanMs), problem: null });
      askedStep = step;
    } catch (cause) {
      recording.set({ moments, problem: messageOf(cause) });
    }
    isAsking = false;
  };
  const subscribe = (listener: () => void): (() => void) => {
    const stops = [recording.subscribe(listener), nowMs.subscribe(() => void update())];
    void update();
    return () => {
      for (const stop of stops) stop();
    };
  };
  return { ...recording, subscribe, spanMs, stepMs };
}

export const lastMinutes = span(300_000, 1000, 3000);

/** `null` stands wherever the server was not running, so that a chart leaves a gap there. */
export function withGaps(moments: readonly Moment[], stepMs: number): { times: number[]; at: (Moment | null)[] } {
  const times: number[] = [];
  const at: (Moment | null)[] = [];
  for (const moment of moments) {
    const last = times.at(-1) ?? Infinity;
    if (moment.atMs - last > MAX_STEPS_MISSED * stepMs) {
      times.push(last + stepMs);
      at.push(null);
    }
    times.push(moment.atMs);
    at.push(moment);
  }
  return { times, at };
}
