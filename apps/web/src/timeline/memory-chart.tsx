import { formatBytes, type MemoryStretch } from "@turngate/contracts";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useMemo, useState } from "react";
import { threadLink, turnLink } from "../shell/route.ts";
import { keyOf, OTHER_WORK, type Owner, peaksOf } from "./owners.ts";
import { type Scale, shareAt, zoomLink } from "./period.ts";
import { type Figures, hideTip, showTip, spoken } from "./tip.tsx";
import { toTheSecond } from "./words.ts";

const OTHER_PROGRAMS = "var(--other-programs)";
/** The drawing's own units, in both directions. */
const SIZE = 1000;
const LEAST_DRAG_PX = 6;

interface ChartProps {
  host: string;
  memory: readonly MemoryStretch[];
  owners: Map<string, Owner>;
  scale: Scale;
}

/** Memory that processes share counts for each, so the owners may add up to more than is in use. */
const topOf = ({ usedBytes, ownedBytes }: MemoryStretch): number => Math.max(usedBytes, ownedBytes);

/** The outline of each layer with all that is below it, the top one first: drawn in this order, they stack. */
function layersOf(
  memory: readonly MemoryStretch[],
  owners: Owner[],
  scale: Scale,
  topBytes: number,
): [color: string, path: string][] {
  const sums = memory.map((stretch) => {
    const sizes = new Map(stretch.owners.map((owner) => [keyOf(owner), owner.bytes]));
    let sum = 0;
    return [...owners.map(({ key }) => (sum += sizes.get(key) ?? 0)), stretch.ownedBytes, topOf(stretch)];
  });
  const x = (atMs: number): string => (SIZE * shareAt(scale, atMs)).toFixed(1);
  const outline = (layer: number): string =>
    memory
      .map(({ fromMs, toMs }, index) => {
        const y = (SIZE * (1 - (sums[index]?.[layer] ?? 0) / topBytes)).toFixed(1);
        return `M${x(fromMs)} ${SIZE}V${y}H${x(toMs)}V${SIZE}Z`;
      })
      .join("");
  const colors = [...owners.map(({ color }) => color), OTHER_WORK, OTHER_PROGRAMS];
  return colors.map((color, layer): [string, string] => [color, outline(layer)]).reverse();
}

function figuresOf(stretch: MemoryStretch, atMs: number, owners: Map<string, Owner>): Figures {
  const { usedBytes, totalBytes, ownedBytes, pressure } = stretch;
  const unlisted = stretch.owners.reduce((left, { bytes }) => left - bytes, ownedBytes);
  const parts: [string, number, string][] = [
    ...stretch.owners.map((owner): [string, number, string] => [
      owner.label,
      owner.bytes,
      owners.get(keyOf(owner))?.color ?? OTHER_WORK,
    ]),
    ["Other turns", unlisted, OTHER_WORK],
    ["Other programs", usedBytes - ownedBytes, OTHER_PROGRAMS],
  ];
  return {
    title: `${toTheSecond(atMs)} · ${formatBytes(usedBytes)} of ${formatBytes(totalBytes)} in use`,
    facts: parts.filter(([, bytes]) => bytes > 0).map(([name, bytes, color]) => [name, formatBytes(bytes), color]),
    note: pressure === "severe" || pressure === "elevated" ? `The pressure was ${pressure}` : undefined,
  };
}

function Key({ owners }: { owners: Owner[] }): ReactNode {
  return (
    <ul className="key">
      {owners.map(({ key, color, label, bytes, turnId, threadId }) => (
        <li key={key}>
          <i className="swatch" style={{ background: color }} />
          <a
            className="cut"
            href={turnId === null ? (threadId === null ? "#/" : threadLink(threadId)) : turnLink(turnId)}
          >
            {label}
          </a>
          {formatBytes(bytes)}
        </li>
      ))}
      <li>
        <i className="swatch" style={{ background: OTHER_PROGRAMS }} />
        Other programs
      </li>
    </ul>
  );
}

export function MemoryChart({ host, memory, owners, scale }: ChartProps): ReactNode {
  const { named, layers, topBytes, totalBytes } = useMemo(() => {
    const peaks = peaksOf(memory).flatMap((peak) =>
      owners.has(keyOf(peak)) ? { ...(owners.get(keyOf(peak)) as Owner), ...peak } : [],
    );
    const total = Math.max(...memory.map((stretch) => stretch.totalBytes));
    const fullest = Math.max(2 ** 20, ...memory.map(topOf));
    // On a machine that stayed mostly empty, the scale ends lower.
    const top = Math.max(fullest, Math.min(total, 2 ** Math.ceil(Math.log2(fullest * 1.1))));
    return { named: peaks, layers: layersOf(memory, peaks, scale, top), topBytes: top, totalBytes: total };
  }, [memory, owners, scale]);
  const [pickedMs, pick] = useState<number>();
  const [dragFromMs, startDrag] = useState<number>();
  const indexAt = (atMs: number): number => memory.findLastIndex(({ fromMs }) => fromMs <= atMs);
  const largest = memory.reduce((best, each, at) => (each.ownedBytes > (memory[best]?.ownedBytes ?? 0) ? at : best), 0);
  const index = pickedMs === undefined ? largest : Math.max(0, indexAt(pickedMs));
  const shown = memory[index] as MemoryStretch;
  const percent = (atMs: number): number => 100 * shareAt(scale, atMs);
  const spanMs = scale.toMs - scale.fromMs;

  function show(element: Element, atMs: number): void {
    const stretch = memory[indexAt(atMs)];
    const { left, width } = element.getBoundingClientRect();
    const isKnown = stretch !== undefined && atMs <= stretch.toMs + 1000;
    pick(atMs);
    showTip(
      isKnown ? figuresOf(stretch, atMs, owners) : { title: toTheSecond(atMs), facts: [], note: "No reading was kept" },
      element,
      left + width * shareAt(scale, atMs),
    );
  }
  function leave(): void {
    pick(undefined);
    startDrag(undefined);
    hideTip();
  }
  function timeOf({ currentTarget, clientX }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return scale.fromMs + spanMs * Math.min(1, Math.max(0, (clientX - left) / width));
  }
  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    show(event.currentTarget, timeOf(event));
    // A finger that slides reads the chart, as a mouse does by moving.
    if (event.pointerType !== "touch") startDrag(timeOf(event));
  }
  function onPointerUp(event: PointerEvent): void {
    const ends = [dragFromMs ?? timeOf(event), timeOf(event)];
    const [fromMs, toMs] = [Math.min(...ends), Math.max(...ends)];
    startDrag(undefined);
    if (((toMs - fromMs) / spanMs) * event.currentTarget.clientWidth >= LEAST_DRAG_PX)
      location.hash = zoomLink({ fromMs, toMs });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: memory.length - 1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    show(event.currentTarget, Math.max(scale.fromMs, (memory[to] ?? shown).fromMs));
  }

  return (
    <figure aria-label={`Memory on ${host}`}>
      <figcaption>
        <h2>
          Memory on {host} <span className="muted">of {formatBytes(totalBytes)}</span>
        </h2>
        <Key owners={named} />
      </figcaption>
      <div className="lined">
        <div className="sizes muted" aria-hidden="true">
          <span>{formatBytes(topBytes)}</span>
          <span>{formatBytes(topBytes / 2)}</span>
          <span>0</span>
        </div>
        <div
          className="drawing"
          role="slider"
          tabIndex={0}
          aria-label={`Moment shown on ${host}`}
          aria-valuemin={0}
          aria-valuemax={memory.length - 1}
          aria-valuenow={index}
          aria-valuetext={spoken(figuresOf(shown, Math.max(scale.fromMs, shown.fromMs), owners))}
          onFocus={({ currentTarget }) => show(currentTarget, Math.max(scale.fromMs, shown.fromMs))}
          onPointerMove={(event) => show(event.currentTarget, timeOf(event))}
          onPointerDown={onPointerDown}
          onPointerUp={onPointerUp}
          onKeyDown={onKeyDown}
          onPointerLeave={leave}
          onBlur={leave}
        >
          <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" aria-hidden="true">
            {layers.map(([color, path]) => (
              <path key={color} d={path} style={{ fill: color }} />
            ))}
          </svg>
          {pickedMs !== undefined && (
            <i
              className="cursor"
              style={{
                left: `${percent(Math.min(pickedMs, dragFromMs ?? pickedMs))}%`,
                right: `${100 - percent(Math.max(pickedMs, dragFromMs ?? pickedMs))}%`,
              }}
            />
          )}
        </div>
      </div>
    </figure>
  );
}
