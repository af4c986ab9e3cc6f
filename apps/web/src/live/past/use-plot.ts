import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import type uPlot from "uplot";
import { useCell } from "../../cell.ts";
import { theme } from "../../shell/theme.ts";

/** A plot that is as wide as its holder. It is made anew when the theme or `key` changes, since it paints fixed colours. */
export function usePlot(
  key: string,
  create: (holder: HTMLElement) => uPlot,
): { holder: RefObject<HTMLDivElement | null>; plot: uPlot | undefined } {
  const holder = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<uPlot>();
  const createLatest = useEffectEvent(create);
  const currentTheme = useCell(theme);
  useEffect(() => {
    const element = holder.current as HTMLElement;
    const created = createLatest(element);
    const observer = new ResizeObserver(() => created.setSize({ width: element.clientWidth, height: created.height }));
    observer.observe(element);
    setPlot(created);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [key, currentTheme]);
  return { holder, plot };
}
