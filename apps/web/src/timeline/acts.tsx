import type { TimelineAct } from "@turngate/contracts";
import type { ReactNode } from "react";
import { turnLink } from "../shell/route.ts";
import { type Scale, shareAt, zoomLink } from "./period.ts";
import { type Figures, pointing, spoken } from "./tip.tsx";
import { toTheSecond } from "./words.ts";

const MARK_PX = 18;
const ACTS_TOLD = 4;
const CROSS = "M5 5l6 6M11 5l-6 6";
/** The gravest first, which is the one that a mark for several acts shows. */
const SIGNS: Record<TimelineAct["act"], string> = {
  killed: CROSS,
  ended: CROSS,
  paused: "M6 5v6M10 5v6",
  resumed: "M6.5 5l4 3-4 3z",
};

type Group = [TimelineAct, ...TimelineAct[]];

function figuresOf(acts: Group): Figures {
  const told = acts.slice(-ACTS_TOLD).map(({ message }) => `${message}.`);
  const more = acts.length > ACTS_TOLD ? [`${acts.length - ACTS_TOLD} earlier acts, and then:`] : [];
  return { title: `The guard, at ${toTheSecond(acts[0].atMs)}`, facts: [], note: [...more, ...told].join("\n") };
}

/** A mark opens the turn that it is about. One for acts on several turns zooms in. */
function linkOf(acts: Group): string {
  const [{ turnId, atMs }] = acts;
  if (turnId !== null && acts.every((act) => act.turnId === turnId)) return turnLink(turnId);
  return zoomLink({ fromMs: atMs, toMs: acts.at(-1)?.atMs ?? atMs }, 1);
}

export function Acts({ acts, scale, width }: { acts: readonly TimelineAct[]; scale: Scale; width: number }): ReactNode {
  const xOf = ({ atMs }: TimelineAct): number =>
    Math.min(width - MARK_PX, Math.max(0, width * shareAt(scale, atMs) - MARK_PX / 2));
  const groups: Group[] = [];
  for (const act of acts) {
    const last = groups.at(-1);
    if (last !== undefined && xOf(act) - xOf(last[0]) < MARK_PX) last.push(act);
    else groups.push([act]);
  }
  return (
    <div className="acts lined">
      <span className="row-name muted">The guard</span>
      <div>
        {groups.map((group) => {
          const [gravest, sign] = Object.entries(SIGNS).find(([name]) => group.some(({ act }) => act === name)) ?? [];
          return (
            <a
              key={group[0].atMs}
              href={linkOf(group)}
              className={`act ${gravest}`}
              style={{ left: xOf(group[0]) }}
              aria-label={spoken(figuresOf(group))}
              {...pointing(() => figuresOf(group))}
            >
              <svg viewBox="0 0 16 16" aria-hidden="true">
                <path d={sign} />
              </svg>
            </a>
          );
        })}
      </div>
    </div>
  );
}
