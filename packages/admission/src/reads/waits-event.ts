import type { WaitCause, WaitsEvent } from "@turngate/contracts";
import type { Drifted } from "./drift.ts";

type Stretch = [seq: number, count: number];

/** Says only what has changed, and says it once for turns that were submitted one after another. */
export function waitsEvent(drifted: readonly Drifted[], wallMs: number): WaitsEvent {
  const now = new Date(wallMs);
  const places: [...Stretch, position: number | null][] = [];
  const estimates: [seq: number, startsInMs: number | null][] = [];
  const causes = new Map<string, WaitCause & { turns: Stretch[] }>();
  for (const { turn, told, isNew } of drifted.toSorted((a, b) => a.turn.seq - b.turn.seq)) {
    const { seq } = turn;
    const { position, startsAtMs } = told;
    if (isNew.position) {
      const last = places.at(-1);
      if (last?.[2] && last[0] + last[1] === seq && last[2] + last[1] === position) last[1]++;
      else places.push([seq, 1, position]);
    }
    if (isNew.estimate) estimates.push([seq, startsAtMs === null ? null : startsAtMs - now.getTime()]);
    if (isNew.cause) {
      const cause = causes.get(told.cause) ?? {
        ...(JSON.parse(told.cause) as Omit<WaitCause, "turns">),
        turns: [] as Stretch[],
      };
      causes.set(told.cause, cause);
      const last = cause.turns.at(-1);
      if (last !== undefined && last[0] + last[1] === seq) last[1]++;
      else cause.turns.push([seq, 1]);
    }
  }
  return { type: "waits", now: now.toISOString(), places, estimates, causes: [...causes.values()] };
}
