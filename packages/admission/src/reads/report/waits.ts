import {
  PRIORITIES,
  type Report,
  type ReportWaits,
  TURN_KINDS,
  type TurnRecord,
  type Waits,
} from "@turngate/contracts";
import { routeOf } from "@turngate/scheduler";
import { groupOf, largest, percentiles } from "./figures.ts";

/** One turn's wait for one limit. */
interface LimitShare {
  reason: string;
  name: string;
  ms: number;
}

/** The limit that a reason means for this turn. `undefined` for a wait that is for no limit, such as a pause. */
function limitNamed(reason: string, record: TurnRecord): string | undefined {
  const { host, tenant, waitedFor } = record.progress;
  const { provider, model } = routeOf(record);
  const pools = record.spec.pools?.join(", ");
  if (reason === "paused") return undefined;
  if (reason === "tenant_limit") return tenant;
  if (reason === waitedFor?.reason) return waitedFor.name;
  if (reason === "capacity" || reason === "tool_limit" || reason.startsWith("host_")) return host;
  if (reason === "provider_limit" || reason === "cooldown" || reason === "usage_window") return provider;
  if (reason === "model_limit") return model && `${provider}/${model}`;
  if (reason === "pool_limit") return pools;
  return reason === "rate_limit" ? (provider ?? pools) : undefined;
}

/** How long each limit held a turn that then started. */
export function limitWaitsOf(record: TurnRecord): LimitShare[] {
  const { waitedMs = {}, attempt } = record.progress;
  if (attempt === 0) return [];
  return Object.entries(waitedMs).flatMap(([reason, exactMs]) => {
    const [name, ms] = [limitNamed(reason, record), Math.round(exactMs)];
    return name === undefined || ms === 0 ? [] : { reason, name, ms };
  });
}

/** Without time spent waiting for its own children. */
function ownWaitsOf({ progress }: TurnRecord): Waits {
  const { delegated: _delegated, ...own } = progress.waitedMs ?? {};
  return own;
}

interface Group extends Pick<ReportWaits, "name" | "kind"> {
  waits: number[];
  totalMs: number;
  byReason: Map<string, number>;
}

function rowOf({ name, kind, waits, byReason }: Group): ReportWaits {
  const reasons = [...byReason].sort((a, b) => b[1] - a[1]).map(([reason, ms]) => [reason, Math.round(ms)]);
  return { name, kind, count: waits.length, waitMs: percentiles(waits), waitedMs: Object.fromEntries(reasons) };
}

/** Waits by priority and by tenant. Kinds are kept apart, or a turn's many requests would hide its wait. */
export class WaitTables {
  private readonly priorities = new Map<string, Group>();
  private readonly tenants = new Map<string, Group>();

  add(record: TurnRecord): void {
    const { priority = "normal", tenant = null } = record.progress;
    const { kind = "turn" } = record.spec;
    const waits = Object.entries(ownWaitsOf(record)).filter(([, ms]) => ms > 0);
    const totalMs = waits.reduce((total, [, ms]) => total + ms, 0);
    const addTo = (groups: Map<string, Group>, name: string | null): void => {
      const key = `${kind}\n${name ?? ""}`;
      const group = groupOf(groups, key, () => ({ name, kind, waits: [], totalMs: 0, byReason: new Map() }));
      group.waits.push(totalMs);
      group.totalMs += totalMs;
      for (const [reason, ms] of waits) group.byReason.set(reason, (group.byReason.get(reason) ?? 0) + ms);
    };
    addTo(this.priorities, priority);
    addTo(this.tenants, tenant);
  }

  rows(): Pick<Report, "waitsByPriority" | "waitsByTenant"> {
    const keys = TURN_KINDS.flatMap((kind) => PRIORITIES.map((priority) => `${kind}\n${priority}`));
    return {
      waitsByPriority: keys.flatMap((key) => this.priorities.get(key) ?? []).map(rowOf),
      waitsByTenant: largest(this.tenants, ({ totalMs }) => totalMs).map(rowOf),
    };
  }
}
