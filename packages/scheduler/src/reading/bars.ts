import { endReasonOf, labelOf, type TimelineBar, type TimelineInterval, type TurnRecord } from "@turngate/contracts";
import { wallMsOf } from "../clocks/timestamp.ts";
import { totalsOf } from "../hosts/measurement.ts";
import { barOfCommand } from "../sessions/command-bars.ts";
import type { Watched } from "../state/guard.ts";
import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";

const MAX_WAITING = 2000;
/** Waiting requests have no bars, and only so many are looked past. */
const MAX_LOOKED_AT = 20_000;
const LABEL_LENGTH = 200;

const intervalsOf = (pairs: [from: number, to?: number][] | undefined): TimelineInterval[] | undefined =>
  pairs?.map(([fromMs, toMs]) => ({ fromMs, toMs: toMs ?? undefined }));

/** A stored turn or tool, as the timeline shows it. */
export function barOfRecord(record: TurnRecord): TimelineBar {
  const { id, spec, progress } = record;
  return {
    id,
    kind: spec.kind === "tool" ? "tool" : "turn",
    label: labelOf(record)?.slice(0, LABEL_LENGTH),
    threadId: spec.threadId,
    parentId: spec.parentId,
    isOfAgent: progress.heldBySession,
    submittedMs: progress.submittedWallMs,
    startedMs: progress.startedWallMs,
    endedMs: progress.endedWallMs,
    outcome: progress.outcome,
    endReason: endReasonOf(progress) ?? undefined,
    waitedMs: progress.waitedMs,
    peakBytes: progress.peakBytes,
    pauses: intervalsOf(progress.pausedWallMs),
    suspensions: intervalsOf(progress.suspendedWallMs),
  };
}

function withOpenPauses(state: State, bar: TimelineBar, paused: Watched[]): TimelineBar {
  const open = paused.map(({ pause }) => ({ fromMs: wallMsOf(pause?.sinceMs ?? 0, state.time) }));
  return open.length === 0 ? bar : { ...bar, pauses: [...(bar.pauses ?? []), ...open] };
}

function barOfTurn(state: State, turn: LiveTurn): TimelineBar {
  const bar = { ...barOfRecord(turn), waitedMs: turn.waits.read(state.time.nowMs) };
  const observed = turn.host?.monitor.observed.get(turn.id);
  if (observed !== undefined) bar.peakBytes = totalsOf(turn, observed).peakBytes;
  const paused = turn.host?.monitor.guard.paused.filter(({ sighting }) => sighting.turnId === turn.id);
  return withOpenPauses(state, bar, paused ?? []);
}

/** All that runs, and the oldest of what waits. */
export function liveBars(state: State): { bars: TimelineBar[]; truncated: boolean } {
  const bars: TimelineBar[] = [];
  for (const host of state.hosts.values()) {
    for (const turn of host.started) if (turn.kind !== "request") bars.push(barOfTurn(state, turn));
    for (const session of state.sessions.on(host)) {
      for (const [index, command] of session.commands.entries()) {
        const bar = command.isSettled ? undefined : barOfCommand(state, session, command);
        const paused = host.monitor.guard.paused.filter(
          ({ sighting }) => sighting.sessionId === session.id && sighting.callId === command.callId,
        );
        if (bar !== undefined) bars.push(withOpenPauses(state, { ...bar, id: `${session.id} ${index}` }, paused));
      }
    }
  }
  const most = bars.length + MAX_WAITING;
  let lookedAt = 0;
  for (const turn of state.turns.values()) {
    if (turn.kind !== "request" && !turn.host?.started.has(turn)) bars.push(barOfTurn(state, turn));
    if (bars.length > most || ++lookedAt > MAX_LOOKED_AT) return { bars: bars.slice(0, most), truncated: true };
  }
  return { bars, truncated: false };
}
