import { type ReactNode, useCallback, useEffect, useRef } from "react";
import { cell, useCell } from "../cell.ts";
import type { Result } from "./perform.ts";

const late = cell<Result | undefined>(undefined);

/** Passes a result to `show` while its component is there, and after that to the notice that every page has. */
export function useReport(show: (result: Result) => void): (result: Result) => void {
  const isThere = useRef(false);
  useEffect(() => {
    isThere.current = true;
    return () => {
      isThere.current = false;
    };
  }, []);
  return useCallback((result) => (isThere.current ? show(result) : late.set(result)), [show]);
}

/** What came of the last action whose dialog or page was left before the server answered. */
export function LateResult(): ReactNode {
  const result = useCell(late);
  if (result === undefined) return null;
  return (
    <div className={`notice late-result row spread ${result.failed ? "danger" : ""}`}>
      <p role="alert">{result.text}</p>
      <button type="button" className="button small" onClick={() => late.set(undefined)}>
        Dismiss
      </button>
    </div>
  );
}
