import { formatSpan, type Turn } from "@turngate/contracts";
import type { ReactNode } from "react";
import { reasonName } from "../wait-reasons.ts";

export function Waits({ waitedMs }: Pick<Turn, "waitedMs">): ReactNode {
  const waits = Object.entries(waitedMs).sort(([, a], [, b]) => b - a);
  const totalMs = waits.reduce((sum, [, ms]) => sum + ms, 0);
  return (
    <section className="card stack" aria-label="Waits by reason">
      <div className="card-title">
        <h2>Waits by reason</h2>
        <span className="muted">{totalMs > 0 ? `${formatSpan(totalMs)} in all` : "It has not waited"}</span>
      </div>
      {totalMs > 0 && (
        <ul className="turn-waits">
          {waits.map(([reason, ms]) => (
            <li key={reason}>
              <span>{reasonName(reason)}</span>
              <span className="turn-wait-bar" style={{ width: `${(100 * ms) / totalMs}%` }} />
              <span>{formatSpan(ms)}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
