import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { wasPressLow } from "./last-press.ts";
import { useReport } from "./late-result.tsx";
import type { Result } from "./perform.ts";

const SHOWN_MS = 15_000;

/** A line that says what the last action did, and the function that sets it. */
export function useResult(): [line: ReactNode, report: (result: Result) => void] {
  const line = useRef<HTMLParagraphElement>(null);
  const [result, setResult] = useState<Result & { isHigh: boolean }>();
  useEffect(() => {
    const timer = result && setTimeout(setResult, SHOWN_MS, undefined);
    return () => clearTimeout(timer);
  }, [result]);
  const show = useCallback((next: Result) => {
    setResult({ ...next, isHigh: wasPressLow() });
    // The pressed button may vanish, and must not take the keyboard's place with it.
    if (document.activeElement?.matches("body, .action")) line.current?.focus({ preventScroll: true });
  }, []);
  const report = useReport(show);
  return [
    <p
      key="result"
      ref={line}
      role="status"
      tabIndex={-1}
      className={`result ${result?.failed ? "error" : "muted"} ${result?.isHigh ? "high" : ""}`}
    >
      {result?.text}
    </p>,
    report,
  ];
}
