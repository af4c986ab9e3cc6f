import { type DOMAttributes, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { cell, useCell } from "../cell.ts";

const MARGIN_PX = 8;

export interface Figures {
  title: string;
  facts: [name: string, value: string, color?: string][];
  note?: string;
}

/** The figures of what is pointed at, and the place that they must leave in sight. */
export const tip = cell<{ figures: Figures; x: number; top: number; bottom: number } | null>(null);

export const hideTip = (): void => tip.set(null);

export function showTip(figures: Figures, element: Element, x?: number): void {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  tip.set({ figures, x: x ?? left + width / 2, top, bottom });
}

/** Gives an element's figures to the pointer and to the keyboard alike. */
export function pointing(figures: () => Figures): DOMAttributes<HTMLElement> {
  return {
    onPointerMove: ({ currentTarget, clientX }) => showTip(figures(), currentTarget, clientX),
    onFocus: ({ currentTarget }) => showTip(figures(), currentTarget),
    onPointerLeave: hideTip,
    onBlur: hideTip,
  };
}

/** The same figures, for a screen reader. */
export const spoken = ({ title, facts, note }: Figures): string =>
  [title, ...facts.map(([name, value]) => `${name} ${value}`), note].filter(Boolean).join(", ");

export function Tip(): ReactNode {
  const shown = useCell(tip);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (shown === null || element === null) return;
    const { offsetWidth: width, offsetHeight: height, style } = element;
    const right = document.documentElement.clientWidth - MARGIN_PX;
    const fitsBelow = shown.bottom + height + 2 * MARGIN_PX < innerHeight;
    style.left = `${Math.max(MARGIN_PX, Math.min(shown.x - width / 2, right - width))}px`;
    style.top = `${Math.max(0, fitsBelow ? shown.bottom + MARGIN_PX : shown.top - height - MARGIN_PX)}px`;
  }, [shown]);
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): unknown => key === "Escape" && hideTip();
    addEventListener("keydown", onKey);
    addEventListener("hashchange", hideTip);
    return () => {
      removeEventListener("keydown", onKey);
      removeEventListener("hashchange", hideTip);
      hideTip();
    };
  }, []);
  if (shown === null) return null;
  const { title, facts, note } = shown.figures;
  return (
    <div ref={box} className="tip" role="tooltip" aria-label={title}>
      <b>{title}</b>
      <dl>
        {facts.map(([name, value, color], index) => (
          <div key={index}>
            <dt className="cut">
              {color && <i className="swatch" style={{ background: color }} />}
              {name}
            </dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {note && <p className="muted">{note}</p>}
    </div>
  );
}
