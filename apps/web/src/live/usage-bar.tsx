import type { ReactNode } from "react";

/** Always beside the same figures in text. */
export function UsageBar({ used, limit }: { used: number; limit: number }): ReactNode {
  const share = limit > 0 ? Math.max(0, Math.min(1, used / limit)) : 1;
  return (
    <div className="meter" aria-hidden="true">
      <div style={{ width: `${share * 100}%` }} />
    </div>
  );
}
