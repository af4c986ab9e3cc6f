import type { SettingsPatch, TurnSpec } from "@turngate/contracts";

export const CLOUD = "demo-cloud";
export const LOCAL = "demo-local";
export const PLAN = "demo-plan";

export const DEMO_SETTINGS: SettingsPatch = {
  maxRunningTurns: 7,
  maxRunningTools: 4,
  memory: { guard: true, maxPauseMs: 10_000 },
  // Pacing brings the forecast, and need hardly slow the stand-ins.
  paceByHostLoad: true,
  pacing: { intervalMs: 10 },
  maxHistory: 5000,
  providers: {
    [CLOUD]: { maxConcurrent: 2, inputPricePerMillion: 3, outputPricePerMillion: 15 },
    [LOCAL]: { maxConcurrent: 4 },
    [PLAN]: { backgroundUntilPercent: 80 },
  },
  tenants: { product: { weight: 3 }, platform: { weight: 1 } },
};

export interface Thread {
  spec: Pick<TurnSpec, "threadId" | "tenant" | "provider" | "model" | "priority" | "runTimeoutMs">;
  steps: readonly string[];
  /** The label of a child to which each turn lends its slot. */
  delegates?: string;
  /** The label of a tool that each turn runs. */
  tool?: string;
  /** Its turns fail with this message. */
  failure?: string;
}

/** The first four get the slots that the three sessions leave. */
export const THREADS: readonly Thread[] = [
  {
    spec: { threadId: "fix-login", tenant: "product", provider: CLOUD, priority: "interactive" },
    steps: ["Reproduce the bug", "Write a test", "Fix it"],
    tool: "npm test",
  },
  {
    spec: { threadId: "review-api", tenant: "product", provider: CLOUD },
    steps: ["Read the diff", "Write the review"],
  },
  {
    spec: { threadId: "release-notes", tenant: "product", provider: LOCAL },
    steps: ["Draft the notes", "Tighten the wording"],
    delegates: "Summarise the merged changes",
  },
  {
    spec: { threadId: "migrate-schema", tenant: "platform", provider: LOCAL },
    steps: ["Plan the migration", "Rehearse it"],
    tool: "make check",
  },
  {
    spec: { threadId: "triage", tenant: "product", provider: CLOUD, model: "large" },
    steps: ["Label new reports", "Find duplicates"],
  },
  {
    spec: { threadId: "update-deps", tenant: "platform", provider: LOCAL },
    steps: ["Read the changelogs", "Bump the versions"],
    failure: "Two packages need different versions of a third",
  },
  {
    spec: { threadId: "flaky-tests", tenant: "platform", provider: LOCAL, runTimeoutMs: 15_000 },
    steps: ["Rerun the suite", "Compare the logs"],
  },
  {
    spec: { threadId: "translate-docs", tenant: "product", provider: PLAN, priority: "background" },
    steps: ["Into French", "Into Japanese"],
  },
];
