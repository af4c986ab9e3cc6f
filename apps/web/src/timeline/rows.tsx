import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import type { TimelineBar } from "@turngate/contracts";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { threadLink } from "../shell/route.ts";
import { Bar } from "./bar.tsx";
import { type Line, layOut } from "./layout.ts";
import { OTHER_WORK, type Owner } from "./owners.ts";
import type { Scale } from "./period.ts";

const LINE_PX = 22;
/** Above and below a row's bars. */
const ROW_PADDING_PX = 4;
const LINES_A_PAGE = 15;

interface RowsProps {
  bars: readonly TimelineBar[];
  owners: Map<string, Owner>;
  scale: Scale;
  width: number;
}

type Place = [line: number, item: number];

const within = (index: number, length: number): number => Math.max(0, Math.min(length - 1, index));

/** Up and down go to the bar that is nearest in time. */
function placeAfter(key: string, lines: Line[], [line, item]: Place): Place | undefined {
  const { items } = lines[line] as Line;
  const along = { ArrowLeft: item - 1, ArrowRight: item + 1, Home: 0, End: Infinity }[key];
  if (along !== undefined) return [line, within(along, items.length)];
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -LINES_A_PAGE, PageDown: LINES_A_PAGE }[key];
  if (step === undefined) return undefined;
  const next = within(line + step, lines.length);
  const x = items[item]?.left ?? 0;
  const distances = (lines[next] as Line).items.map(({ left, right }) => Math.max(left - x, x - right, 0));
  return [next, distances.indexOf(Math.min(...distances))];
}

/** Only the lines in sight are in the page. */
export function Rows({ bars, owners, scale, width }: RowsProps): ReactNode {
  const lines = useMemo(() => layOut(bars, scale, width), [bars, scale, width]);
  const scroller = useRef<HTMLDivElement>(null);
  const [chosen, choose] = useState<Place>([0, 0]);
  const isMoving = useRef(false);
  const line = within(chosen[0], lines.length);
  const item = within(chosen[1], lines[line]?.items.length ?? 0);
  const paddingOf = (index: number): number => (lines[index]?.isFirst === false ? 0 : ROW_PADDING_PX);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => paddingOf(index) + LINE_PX + paddingOf(index + 1),
    // A new function has the sizes worked out again.
    getItemKey: useMemo(() => (index: number) => (lines[index] ? index : -1), [lines]),
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), line])].sort((a, b) => a - b),
    overscan: 6,
  });
  useEffect(() => {
    const bar = isMoving.current ? scroller.current?.querySelector<HTMLElement>('.bar[tabindex="0"]') : undefined;
    isMoving.current = false;
    bar?.scrollIntoView({ block: "nearest" });
    bar?.focus();
  }, [chosen]);
  function onKeyDown(event: KeyboardEvent): void {
    const from = (event.target as HTMLElement).dataset.place?.split(" ").map(Number) as Place | undefined;
    const next = from && !event.altKey && !event.metaKey ? placeAfter(event.key, lines, from) : undefined;
    if (next === undefined) return;
    event.preventDefault();
    isMoving.current = true;
    choose(next);
  }
  const topIndex = virtualizer.range?.startIndex;
  return (
    <div
      ref={scroller}
      className="rows"
      role="group"
      aria-label="Turns and commands. The arrow keys move between them."
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start, size }) => {
          const { row, isFirst, items } = lines[index] as Line;
          return (
            <div
              key={index}
              className={`line lined${isFirst ? " first" : ""}`}
              style={{ top: start, height: size, paddingTop: paddingOf(index) }}
            >
              <span className="row-name cut" title={row.name}>
                {(isFirst || index === topIndex) &&
                  (row.threadId === undefined ? (
                    <span className="muted">{row.name}</span>
                  ) : (
                    <a href={threadLink(row.threadId)} tabIndex={-1}>
                      {row.name}
                    </a>
                  ))}
              </span>
              <div>
                {items.map((each, at) => (
                  <Bar
                    key={each.bars[0].id}
                    item={each}
                    color={owners.get(each.ownerKey)?.color ?? OTHER_WORK}
                    scale={scale}
                    width={width}
                    isCurrent={index === line && at === item}
                    place={`${index} ${at}`}
                  />
                ))}
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
