import {
  differingRequestUsage,
  formatBytes,
  formatCores,
  formatDuration,
  formatSpan,
  type Turn,
  type Usage,
} from "@turngate/contracts";
import { Fragment, type ReactNode } from "react";
import { formatCount } from "../count.ts";
import { threadLink } from "../shell/route.ts";
import { capitalised } from "../turns/names.tsx";
import { Ran } from "../turns/times.tsx";
import { TurnName } from "./turn-name.tsx";

/** A fact that is `null` is left out. */
function Facts({ title, facts }: { title: string; facts: Record<string, ReactNode> }): ReactNode {
  return (
    <section className="card stack" aria-label={title}>
      <h2>{title}</h2>
      <dl className="facts">
        {Object.entries(facts)
          .filter(([, value]) => value !== null)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </section>
  );
}

function shown<T>(value: T | null | undefined, format: (value: T) => ReactNode): ReactNode {
  return value === null || value === undefined ? null : format(value);
}

const time = (at: string): ReactNode => <time dateTime={at}>{new Date(at).toLocaleString()}</time>;
const other = (id: string): ReactNode => <TurnName id={id} />;

export function Details({ turn }: { turn: Turn }): ReactNode {
  const facts = {
    Id: turn.id,
    Thread: shown(turn.threadId, (id) => <a href={threadLink(id)}>{id}</a>),
    Parent: shown(turn.parentId, other),
    Caller: shown(turn.callerId === turn.parentId ? null : turn.callerId, other),
    "Operated by": turn.operatedBy,
    Priority: capitalised(turn.priority),
    Tenant: turn.tenant,
    Provider: turn.provider,
    Model: turn.model,
    Account: turn.account,
    Pools: turn.pools.join(", ") || null,
    Profile: turn.profile,
    Worker: turn.worker,
    Host: turn.host,
    Attempts: turn.excusedAttempts > 0 ? `${turn.attempt} (${turn.excusedAttempts} excused)` : turn.attempt,
    "429s and overloads": turn.rateLimited || null,
    Submitted: time(turn.submittedAt),
    Started: shown(turn.startedAt, time),
    Ended: shown(turn.endedAt, time),
    Ran: shown(turn.startedAt, () => <Ran turn={turn} />),
    "Wait timeout": shown(turn.waitTimeoutMs, formatDuration),
    "Run timeout": shown(turn.runTimeoutMs, formatDuration),
    "Idle timeout": shown(turn.idleTimeoutMs, formatDuration),
    "Most tokens": shown(turn.maxTokens, formatCount),
  };
  return <Facts title="Details" facts={facts} />;
}

function tokenFacts(usage: Usage | null): Record<string, ReactNode> {
  return {
    "Input tokens": shown(usage?.inputTokens, formatCount) ?? "Not reported",
    "Of them, read from cache": shown(usage?.cachedInputTokens, formatCount),
    "Of them, written to cache": shown(usage?.cacheWriteTokens, formatCount),
    "Output tokens": shown(usage?.outputTokens, formatCount) ?? "Not reported",
  };
}

export function Use({ turn }: { turn: Turn }): ReactNode {
  const facts = {
    "Peak memory": shown(turn.peakBytes, formatBytes) ?? "Not measured",
    "Declared memory": shown(turn.memoryBytes, formatBytes),
    "Paused for memory": turn.pausedMs > 0 ? formatSpan(turn.pausedMs) : null,
    "CPU time": shown(turn.cpuMs, formatSpan) ?? "Not measured",
    "Declared CPU": shown(turn.cpuCores, formatCores),
    ...tokenFacts(turn.usage),
    "Estimated tokens": shown(turn.estimatedTokens, formatCount),
  };
  const ofRequests = differingRequestUsage(turn);
  return (
    <>
      <Facts title="Memory, CPU and tokens" facts={facts} />
      {ofRequests && <Facts title="Tokens of requests" facts={tokenFacts(ofRequests)} />}
    </>
  );
}
