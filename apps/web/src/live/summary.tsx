import type { HostStatus, Turn } from "@turngate/contracts";
import { type ReactNode, useMemo } from "react";
import { useCell } from "../cell.ts";
import { formatCount } from "../count.ts";
import type { QueueRow } from "../feed/queue.ts";
import { store, useStatus } from "../feed/store.ts";
import { Since } from "../turns/times.tsx";
import { UsageBar } from "./usage-bar.tsx";

function tally(rows: readonly QueueRow[]): {
  running: number;
  requests: number;
  tools: number;
  oldest: Turn | undefined;
} {
  const started = { turn: 0, request: 0, tool: 0 };
  let oldest: Turn | undefined;
  for (const { turn } of rows) {
    if (turn.state === "running") started[turn.kind]++;
    if (turn.state === "waiting" && !turn.held && (!oldest || turn.submittedAt < oldest.submittedAt)) oldest = turn;
  }
  return { running: started.turn, requests: started.request, tools: started.tool, oldest };
}

/** A silent host starts nothing, so it has no slots beyond those in use. */
function slotsOf({ silent, running, maxRunningTurns }: HostStatus): number {
  return silent ? running : (maxRunningTurns ?? Infinity);
}

function whyNoTotal(hosts: readonly HostStatus[]): string {
  if (hosts.every(({ maxRunningTurns }) => maxRunningTurns === null)) return "No cap is set";
  const uncapped = hosts.filter((host) => slotsOf(host) === Infinity);
  return `No cap on ${uncapped.length === 1 ? uncapped[0]?.name : `${uncapped.length} hosts`}`;
}

function Tile({ name, note, children }: { name: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="card tile">
      <dt className="muted">{name}</dt>
      <dd className="figure">{children}</dd>
      <dd className="note muted small">{note}</dd>
    </div>
  );
}

export function Summary(): ReactNode {
  const { hosts, waiting, suspended, tenants } = useStatus();
  const { rows } = useCell(store.turns);
  // The status counts requests and tools with turns, and they take no slot under the cap.
  const { running, requests, tools, oldest } = useMemo(() => tally(rows), [rows]);
  const cap = hosts.reduce((sum, host) => sum + slotsOf(host), 0);
  const isCapped = hosts.length > 0 && cap !== Infinity;
  const silentHosts = hosts.filter(({ silent }) => silent).length;
  const order = tenants.length > 0 ? "By priority, share and age" : "By priority and age";
  const others = [
    requests > 0 && `${formatCount(requests)} in requests`,
    tools > 0 && `${formatCount(tools)} in tools`,
    suspended > 0 && `${formatCount(suspended)} suspended`,
    hosts.length > 1 && `${hosts.length} hosts`,
    hosts.length > 1 && silentHosts > 0 && `${silentHosts} silent`,
  ];
  return (
    <dl className="tiles">
      <Tile name="Running" note={isCapped ? <UsageBar used={running} limit={cap} /> : whyNoTotal(hosts)}>
        <span data-testid="running">
          {formatCount(running)}
          {isCapped && <small> of {formatCount(cap)}</small>}
        </span>
        <small className="others">{others.filter(Boolean).join(" · ")}</small>
      </Tile>
      <Tile name="Waiting" note={waiting > 0 ? order : "Nothing is in line"}>
        <span data-testid="waiting" className={waiting > 0 ? "amber" : undefined}>
          {formatCount(waiting)}
        </span>
      </Tile>
      <Tile name="Oldest in line" note={oldest?.waitingOn?.message ?? "No wait"}>
        {oldest ? <Since time={oldest.submittedAt} /> : "–"}
      </Tile>
    </dl>
  );
}
