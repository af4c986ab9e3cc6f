import { PRIORITIES, type SettingsPatch, type StoredSpec } from "@turngate/contracts";
import type { Callers } from "./callers.ts";
import { apply } from "./commands.ts";
import { PRIORITY_WEIGHTS } from "./model/passes.ts";
import { isRunning, tenantOf } from "./model/rows.ts";
import { type Backlog, DAY_MS, nth, TENANTS, Violation } from "./scenario.ts";

// Each flow, a priority and a tenant, keeps turns waiting at one limit or two, while its other traffic passes elsewhere.

const STARTS = 150;
const WAITING = 3;
/** How many starts a priority may be off its share, and a tenant off its share of its priority's. */
const ERROR = 3;

export const LIMITS: Record<string, [SettingsPatch, StoredSpec, ...ofOthers: StoredSpec[]]> = {
  cap: [{ maxRunningTurns: 2 }, {}],
  tools: [{ maxRunningTools: 2 }, { kind: "tool" }],
  slots: [{ providers: { s: { maxConcurrent: 2 } } }, { provider: "s" }],
  slotsUnderCap: [{ maxRunningTurns: 6, providers: { s: { maxConcurrent: 1 } } }, { provider: "s" }],
  model: [
    { providers: { s: { models: { m: { maxConcurrent: 1 } } } } },
    { kind: "request", provider: "s", model: "m" },
  ],
  requests: [{ providers: { s: { requestsPerMinute: 60, burstMs: 1000 } } }, { kind: "request", provider: "s" }],
  tokens: [{ providers: { s: { tokensPerMinute: 600 } } }, { provider: "s", estimatedTokens: 400 }],
  pool: [{ pools: { z: { maxConcurrent: 1 } } }, { pools: ["z"] }],
  // Turns that need two limits at once. Where more specs follow, each flow has the next.
  capAndSlots: [{ maxRunningTurns: 2, providers: { s: { maxConcurrent: 2 } } }, { provider: "s" }],
  capAndSlotsForSome: [{ maxRunningTurns: 2, providers: { s: { maxConcurrent: 2 } } }, { provider: "s" }, {}],
  slotsAndPool: [
    { providers: { s: { maxConcurrent: 2 } }, pools: { z: { maxConcurrent: 2 } } },
    { provider: "s", pools: ["z"] },
  ],
  slotsAndRate: [
    { providers: { s: { requestsPerMinute: 60, burstMs: 2000 } }, pools: { z: { maxConcurrent: 1 } } },
    { provider: "s", pools: ["z"] },
  ],
  unevenTokens: [
    { providers: { s: { tokensPerMinute: 600 } } },
    { provider: "s", estimatedTokens: 500 },
    { provider: "s", estimatedTokens: 250 },
  ],
};

type Flow = Backlog["flows"][number];

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function checkShares({ service }: Callers, flows: Flow[], counts: number[]): void {
  const countOf = (some: Flow[]): number => sum(some.map((flow) => nth(counts, flows.indexOf(flow))));
  const check = (name: string, count: number, due: number): void => {
    if (Math.abs(count - due) > ERROR)
      throw new Violation("shares", `${name} has had ${count} of ${sum(counts)} starts, not ${due.toFixed(1)}`);
  };
  const ofPriority = (priority: Flow["priority"]): number => nth(PRIORITY_WEIGHTS, PRIORITIES.indexOf(priority));
  const ofTenant = ({ tenant }: Flow): number => tenantOf(service.world.settings, tenant).weight ?? 1;
  const allWeights = sum([...new Set(flows.map(({ priority }) => priority))].map(ofPriority));
  for (const flow of flows) {
    const peers = flows.filter(({ priority }) => priority === flow.priority);
    check(flow.priority, countOf(peers), (sum(counts) * ofPriority(flow.priority)) / allWeights);
    check(
      `${flow.priority} ${flow.tenant}`,
      countOf([flow]),
      (countOf(peers) * ofTenant(flow)) / sum(peers.map(ofTenant)),
    );
  }
}

/** Call with no turn left. The shares are as the scenario has left them. */
export function shareOut(callers: Callers, { limit, weights, flows, choices }: Backlog): void {
  const { service } = callers;
  const { world } = service;
  const [patch, ...specs] = LIMITS[limit] as (typeof LIMITS)[string];
  const [spec] = specs;
  const submit = (name: string, fields: StoredSpec): void =>
    apply(callers, { name: "submit", id: `${name}-${++callers.serial}`, spec: fields });
  const named = (name: string): typeof world.rows => world.rows.filter(({ id }) => id.startsWith(name));
  const fill = (): void => {
    for (const [at, flow] of flows.entries()) {
      for (let count = named(`flow${at}`).filter((row) => row.isWaiting).length; count < WAITING; count++)
        submit(`flow${at}`, { ...nth(specs, at), ...flow, profile: nth(["one", "two"], nth(choices, callers.serial)) });
    }
  };
  service.note("== a backlog at", limit);
  callers.batch(() => {
    const lifted = { maxRunningTurns: null, maxRunningTools: null, interactiveSlots: 0, paceByHostLoad: false };
    const tenants = Object.fromEntries(TENANTS.map((name, at) => [name, { weight: nth(weights, at) }]));
    const others = { tenants, providers: { elsewhere: { maxConcurrent: 1 } } };
    for (const each of [{ ...lifted, tenants: null }, others, patch])
      apply(callers, { name: "configure", patch: each });
    const cooldown = { provider: "cold", durationMs: DAY_MS };
    service.scheduler.apply("setCooldown", cooldown);
    world.ledger.setCooldown(cooldown);
    submit("cold", { ...nth(flows, nth(choices, 0)), kind: spec.kind, pools: spec.pools, provider: "cold" });
    fill();
  });
  const counts = flows.map(() => 0);
  for (let [round, seen] = [0, service.starts.length]; sum(counts) < STARTS; round++) {
    if (round > 10 * STARTS) throw new Violation("deadlock", `the backlog has had only ${sum(counts)} starts`);
    const choice = nth(choices, round);
    const running = named("flow").filter(isRunning);
    if (running.length === 0) callers.wait(service.scheduler.nextDeadlineMs - service.time.nowMs);
    callers.batch(() => {
      for (const { id } of [nth(running, choice) ?? [], named("other").filter(isRunning)].flat())
        apply(callers, { name: "finish", id });
      // Turns take the host, and so pass elsewhere only if the limit is not the host's.
      const kind = limit.startsWith("cap") || choice % 2 === 0 ? "request" : undefined;
      if (named("other").length < 2)
        submit("other", { ...nth(flows, choice % 3 === 0 ? 1 : 0), kind, provider: "elsewhere" });
      fill();
    });
    for (const start of service.starts.slice(seen)) {
      const at = Number(start.match(/^flow(\d)/)?.[1] ?? -1);
      if (at >= 0) counts[at] = nth(counts, at) + 1;
    }
    seen = service.starts.length;
    checkShares(callers, flows, counts);
  }
  callers.batch(() => {
    for (const { id } of world.rows) apply(callers, { name: "cancel", id });
  });
}
