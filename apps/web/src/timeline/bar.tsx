import type { TimelineBar, TimelineInterval } from "@turngate/contracts";
import type { CSSProperties, ReactNode } from "react";
import { nowMs } from "../feed/store.ts";
import { historyLink, turnLink } from "../shell/route.ts";
import type { Item } from "./layout.ts";
import { type Scale, shareAt, zoomLink } from "./period.ts";
import { type Figures, pointing, spoken } from "./tip.tsx";
import { figuresOfBar, figuresOfCrowd, isFailure, titleOf } from "./words.ts";

const LABELLED_PX = 36;

interface BarProps {
  item: Item;
  color: string;
  scale: Scale;
  width: number;
  /** The one bar that Tab reaches. The arrow keys reach the rest. */
  isCurrent: boolean;
  place: string;
}

/** A light command has no page, so it opens that of its turn. */
export function barLink({ kind, id, parentId }: TimelineBar): string {
  const turnId = kind === "command" ? parentId : id;
  return turnId === undefined ? historyLink({}) : turnLink(turnId);
}

function Parts({ item, scale, width }: Pick<BarProps, "item" | "scale" | "width">): ReactNode {
  const [bar] = item.bars;
  const { submittedMs, startedMs, endedMs = Infinity, pauses = [], suspensions = [] } = bar;
  const box = ({ fromMs, toMs = endedMs }: TimelineInterval): { left: number; width: number } => ({
    left: width * shareAt(scale, fromMs) - item.left,
    width: width * (shareAt(scale, toMs) - shareAt(scale, fromMs)),
  });
  const whole = item.right - item.left;
  // However short the run, some of it shows.
  const waitPx =
    startedMs === undefined || startedMs > scale.toMs
      ? whole
      : Math.min(whole - 3, box({ fromMs: submittedMs, toMs: startedMs }).width);
  const labelPx = whole - waitPx >= LABELLED_PX ? waitPx : 0;
  const marks = (kind: string, intervals: readonly TimelineInterval[]): ReactNode =>
    intervals.map((each, index) => box(each).width > 0 && <i key={index} className={kind} style={box(each)} />);
  return (
    <>
      {waitPx < whole && <i className="run" style={{ left: waitPx, right: 0 }} />}
      {marks("suspension", suspensions)}
      {marks("pause", pauses)}
      {whole >= LABELLED_PX && (
        <span className="cut" style={{ marginLeft: labelPx }}>
          {titleOf(bar)}
        </span>
      )}
    </>
  );
}

export function Bar({ item, color, scale, width, isCurrent, place }: BarProps): ReactNode {
  const { bars, left, right } = item;
  const [first] = bars;
  const isCrowd = bars.length > 1;
  const figures = (): Figures =>
    isCrowd ? figuresOfCrowd(bars) : figuresOfBar(first, Math.max(scale.toMs, nowMs.get()));
  const hasFailed = bars.some((bar) => isFailure(bar) && (bar.endedMs ?? 0) <= scale.toMs);
  return (
    <a
      href={
        isCrowd
          ? zoomLink({ fromMs: first.submittedMs, toMs: bars.at(-1)?.endedMs ?? scale.toMs }, 0.1)
          : barLink(first)
      }
      className={`bar ${first.kind === "turn" ? "of-turn" : "of-command"}${isCrowd ? " crowd" : ""}${hasFailed ? " failed" : ""}`}
      style={{ left, width: right - left, "--color": color } as CSSProperties}
      aria-label={spoken(figures())}
      tabIndex={isCurrent ? 0 : -1}
      data-place={place}
      {...pointing(figures)}
    >
      {isCrowd ? (
        bars.length < 1000 && right - left >= 18 && bars.length
      ) : (
        <Parts item={item} scale={scale} width={width} />
      )}
    </a>
  );
}
