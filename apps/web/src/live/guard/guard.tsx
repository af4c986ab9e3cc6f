import { describeGuard, formatBytes, formatDuration, type GuardAct, type HostStatus } from "@turngate/contracts";
import type { ReactNode } from "react";
import { turnLink } from "../../shell/route.ts";
import { capitalised } from "../../turns/names.tsx";
import { Since } from "../../turns/times.tsx";
import "./guard.css";

const ACTS_UNFOLDED = 3;

function Subject({ turnId, text }: { turnId: string | null; text: string }): ReactNode {
  return turnId === null ? text : <a href={turnLink(turnId)}>{text}</a>;
}

/** Shown while memory is short. Only the words that stand still are announced. */
export function ShortageBanner({ host: { name, guard, memory } }: { host: HostStatus }): ReactNode {
  if (!guard?.isShort) return null;
  const { paused, culprit } = guard;
  return (
    <section className="notice warn guard" aria-label={`Memory shortage on ${name}`}>
      <div role="alert">
        <h2>Memory is short on host {name}</h2>
      </div>
      <p>
        {memory && `${formatBytes(memory.availableBytes)} is available. `}
        {culprit && (
          <>
            <strong>{culprit.name}</strong> holds {formatBytes(culprit.bytes)}.{" "}
          </>
        )}
        Only interactive turns start.{paused.length > 0 && " These commands go on as room returns:"}
      </p>
      {paused.length > 0 && (
        <ul>
          {paused.map(({ label, owner, turnId, bytes, pausedMs }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two commands may be alike in all else
            <li key={index}>
              <Subject turnId={turnId} text={label} />
              {owner !== label && ` (${owner})`}, paused for {formatDuration(pausedMs)} at {formatBytes(bytes)}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Acts({ acts }: { acts: readonly GuardAct[] }): ReactNode {
  return (
    <ul className="small">
      {acts.map(({ at, act, owner, turnId, message }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two acts may be alike in all else
        <li key={index}>
          <p className={act === "ended" || act === "killed" ? "guard-ended" : undefined}>{message}</p>
          <p className="muted">
            <Since time={at} /> ago · <Subject turnId={turnId} text={owner} />
          </p>
        </li>
      ))}
    </ul>
  );
}

/** The guard's state and its recent acts, on a host's card. */
export function GuardPanel({ host }: { host: HostStatus }): ReactNode {
  if (!host.guard) return null;
  const { acts, isShort } = host.guard;
  return (
    <div className="guard">
      <h3>Guard</h3>
      <p className={isShort ? "amber small" : "muted small"}>{capitalised(describeGuard(host))}</p>
      {acts.length > 0 && <Acts acts={acts.slice(0, ACTS_UNFOLDED)} />}
      {acts.length > ACTS_UNFOLDED && (
        <details>
          <summary className="muted small">{acts.length - ACTS_UNFOLDED} earlier</summary>
          <Acts acts={acts.slice(ACTS_UNFOLDED)} />
        </details>
      )}
    </div>
  );
}
