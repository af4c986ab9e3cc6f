import { formatBytes, formatCpu, formatDuration } from "@turngate/contracts";
import type { ReactNode } from "react";
import { UsageBar } from "../usage-bar.tsx";

export interface Part {
  name: string;
  role?: string;
  pid?: number | null;
  bytes: number;
  cores?: number;
  ageMs?: number | null;
}

export const joined = (...texts: (string | false | null | undefined)[]): string => texts.filter(Boolean).join(" · ");
export const ageOf = ({ ageMs }: Pick<Part, "ageMs">): string | null => (ageMs ? formatDuration(ageMs) : null);

function Figures({ bytes, cores, children }: Pick<Part, "bytes" | "cores"> & { children?: ReactNode }): ReactNode {
  return (
    <>
      <div className="session-memory">
        <span>{formatBytes(bytes)}</span>
        {children}
      </div>
      <span className="session-cpu muted small">{cores !== undefined && `${formatCpu(cores)} CPU`}</span>
    </>
  );
}

interface GroupProps extends Pick<Part, "name" | "bytes" | "cores"> {
  /** Beside the name. */
  note?: string;
  badge?: ReactNode;
  doing: string;
  /** The memory that fills its bar. Without it there is no bar. */
  largestBytes?: number;
  parts: readonly Part[];
  action?: ReactNode;
  children?: ReactNode;
}

/** A line with a total, which unfolds into the processes that it is made of. */
export function Group({
  name,
  note,
  badge,
  doing,
  largestBytes,
  parts,
  action,
  children,
  ...use
}: GroupProps): ReactNode {
  return (
    <div className="session" role="group" aria-label={name}>
      <details>
        <summary>
          <span className="session-name">
            <b>{name}</b> <span className="muted small">{note}</span>
          </span>
          <span className="session-state">{badge}</span>
          <span className="session-doing muted small">{doing}</span>
          <Figures {...use}>{largestBytes && <UsageBar used={use.bytes} limit={largestBytes} />}</Figures>
        </summary>
        <ul className="small">
          {parts
            .toSorted((a, b) => b.bytes - a.bytes)
            .map((part) => (
              <li key={`${part.pid} ${part.name}`}>
                <span className="session-name">
                  {part.name}{" "}
                  <span className="muted">{joined(part.role, ageOf(part), part.pid ? `pid ${part.pid}` : null)}</span>
                </span>
                <Figures bytes={part.bytes} cores={part.cores} />
              </li>
            ))}
        </ul>
        {children}
      </details>
      <div className="session-action">{action}</div>
    </div>
  );
}
