import type { Attributes } from "@opentelemetry/api";
import { type BudgetStatus, type HostStatus, PRESSURES, type QuotaStatus } from "@turngate/contracts";
import type { Scheduler } from "@turngate/scheduler";
import type { Attempt } from "./attempts.ts";
import type { GaugeName, Reading } from "./instruments.ts";
import type { Labels } from "./labels.ts";

function* ofHost({ name, pressure, signals, memory, cpu, runningTools, guard }: HostStatus): Generator<Reading> {
  const attributes = { "turngate.host": name };
  for (const level of PRESSURES) {
    const value = Number(level === pressure);
    yield { name: "turngate.host.pressure", value, attributes: { ...attributes, "turngate.level": level } };
  }
  for (const { name: signal, value } of signals) {
    if (value === null) continue;
    yield { name: "turngate.host.signal", value, attributes: { ...attributes, "turngate.signal": signal } };
  }
  yield { name: "turngate.host.tools.running", value: runningTools, attributes };
  yield { name: "turngate.guard.paused", value: guard?.paused.length ?? 0, attributes };
  yield { name: "turngate.guard.short", value: Number(guard?.isShort ?? false), attributes };
  if (cpu !== null) {
    yield { name: "turngate.host.cpu.used", value: cpu.usedCores, attributes };
    yield { name: "turngate.host.cpu.promised", value: cpu.promisedCores, attributes };
  }
  if (memory === null) return;
  yield { name: "turngate.host.memory.available", value: memory.availableBytes, attributes };
  yield { name: "turngate.host.memory.promised", value: memory.promisedBytes, attributes };
  yield { name: "turngate.host.memory.reserve", value: memory.reserveBytes, attributes };
  yield { name: "turngate.host.memory.tool_room", value: memory.toolRoomBytes, attributes };
}

function* ofLimits(quota: QuotaStatus, labels: Attributes): Generator<Reading> {
  const limits = [
    ["maxConcurrent", Math.max(0, (quota.maxConcurrent ?? 0) - quota.running)],
    ["requestsPerMinute", quota.requestsAvailable],
    ["tokensPerMinute", quota.tokensAvailable],
  ] as const;
  for (const [name, available] of limits) {
    const limit = quota[name];
    if (limit === null) continue;
    const attributes = { ...labels, "turngate.quota.dial": name };
    yield { name: "turngate.quota.limit", value: limit, attributes };
    if (available !== null) yield { name: "turngate.quota.available", value: available, attributes };
  }
}

function* ofBudget(budget: BudgetStatus | undefined, labels: Attributes): Generator<Reading> {
  for (const [unit, limit, spent] of [
    ["tokens", budget?.tokens, budget?.spentTokens],
    ["cost", budget?.cost, budget?.spentCost],
  ] as const) {
    if (limit === undefined) continue;
    const attributes = { ...labels, "turngate.budget.unit": unit };
    yield { name: "turngate.budget.limit", value: limit, attributes };
    yield { name: "turngate.budget.spent", value: spent ?? 0, attributes };
  }
}

export class Gauges {
  /** Every count ever shown. One that has emptied must read 0, or its last value would stand. */
  private readonly counts = new Map<string, Reading>();
  private readonly labels: Labels;

  constructor(labels: Labels) {
    this.labels = labels;
    for (const name of ["turngate.turn.running", "turngate.turn.suspended"] as const) {
      this.add(name, 0, labels.ofRoute({}, "turn"));
    }
    this.add("turngate.queue.depth", 0, { ...labels.ofRoute({}, "turn"), "turngate.reason": "capacity" });
  }

  read(scheduler: Scheduler, attempts: Iterable<Attempt>): Reading[] {
    for (const count of this.counts.values()) count.value = 0;
    for (const depth of scheduler.depths()) {
      const attributes = { ...this.labels.ofRoute(depth, depth.kind), "turngate.reason": depth.reason };
      this.add("turngate.queue.depth", depth.count, attributes);
    }
    for (const { turn, labels } of attempts) {
      this.add(turn.progress.state === "running" ? "turngate.turn.running" : "turngate.turn.suspended", 1, labels);
    }
    const readings = scheduler.hostStatuses().flatMap((host) => [...ofHost(host)]);
    for (const { name, waiting, budget } of scheduler.tenantStatuses()) {
      const attributes = { "turngate.tenant": this.labels.ofTenant(name) };
      this.add("turngate.tenant.waiting", waiting, attributes);
      if (attributes["turngate.tenant"] === name) readings.push(...ofBudget(budget, attributes));
    }
    for (const quota of scheduler.quotaStatuses()) {
      // Accounts come and go with credentials, so their labels would make ever more series.
      if (quota.kind === "account") continue;
      const { attributes, isNamed } = this.labels.ofQuota(quota);
      this.add("turngate.quota.usage", quota.running, attributes);
      if (isNamed) readings.push(...ofLimits(quota, attributes), ...ofBudget(quota.budget, attributes));
    }
    return readings.concat(Array.from(this.counts.values(), (count) => ({ ...count })));
  }

  private add(name: GaugeName, value: number, attributes: Attributes): void {
    const key = name + JSON.stringify(attributes);
    const count = this.counts.get(key);
    if (count === undefined) this.counts.set(key, { name, value, attributes });
    else count.value += value;
  }
}
