import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { SettingsPatch } from "@turngate/contracts";
import type { Gate, RunningTurn } from "@turngate/gate";
import { runAgent } from "./agent.ts";

const MIB = 2 ** 20;
const CLOUD = "demo-cloud";
const LOCAL = "demo-local";
/** One runs while the other waits behind it. This bounds the queue, and the processes if the cap is lifted. */
const TURNS_A_THREAD = 2;
const PAUSE_AFTER_FAILURE_MS = 1000;

export const DEMO_SETTINGS: SettingsPatch = {
  maxRunningTurns: 4,
  maxHistory: 5000,
  providers: { [CLOUD]: { maxConcurrent: 2 }, [LOCAL]: { maxConcurrent: 4 } },
};

interface Thread {
  threadId: string;
  provider: string;
  typicalMs: number;
  steps: readonly string[];
  /** The label of a child to which each turn lends its slot. */
  delegates?: string;
}

const THREADS: readonly Thread[] = [
  {
    threadId: "release-notes",
    provider: LOCAL,
    typicalMs: 500,
    steps: ["Draft the notes", "Tighten the wording"],
    delegates: "Summarise the merged changes",
  },
  { threadId: "fix-login", provider: CLOUD, typicalMs: 600, steps: ["Reproduce the bug", "Write a test", "Fix it"] },
  { threadId: "review-api", provider: CLOUD, typicalMs: 500, steps: ["Read the diff", "Write the review"] },
  { threadId: "triage", provider: CLOUD, typicalMs: 400, steps: ["Label new reports", "Find duplicates"] },
  { threadId: "translate-docs", provider: CLOUD, typicalMs: 600, steps: ["Into French", "Into Japanese"] },
  { threadId: "update-deps", provider: LOCAL, typicalMs: 500, steps: ["Read the changelogs", "Bump the versions"] },
  { threadId: "flaky-tests", provider: LOCAL, typicalMs: 400, steps: ["Rerun the suite", "Compare the logs"] },
  // Slow, so that there is time to press a button on its rows.
  { threadId: "migrate-schema", provider: LOCAL, typicalMs: 8000, steps: ["Plan the migration", "Rehearse it"] },
];

async function work(turn: RunningTurn, typicalMs: number): Promise<void> {
  await runAgent(turn, randomInt(typicalMs / 2, typicalMs * 1.5), randomInt(4, 24) * MIB);
  turn.setUsage({ inputTokens: randomInt(800, 3000), outputTokens: randomInt(100, 900) });
}

async function keepBusy(gate: Gate, thread: Thread, signal: AbortSignal): Promise<void> {
  const { threadId, provider, typicalMs, steps, delegates } = thread;
  const shared = { provider, memoryBytes: 80 * MIB, estimatedTokens: 2400 };
  let step = 0;
  const submitInTurn = async (): Promise<void> => {
    while (!signal.aborted) {
      const label = steps[step++ % steps.length];
      await gate
        .run({ ...shared, threadId, label, signal }, async (turn) => {
          if (delegates) await turn.delegate({ ...shared, label: delegates }, (child) => work(child, typicalMs));
          await work(turn, typicalMs);
        })
        // The visitor may remove or stop any turn, and the thread carries on.
        .catch(() => sleep(PAUSE_AFTER_FAILURE_MS, undefined, { signal }).catch(() => undefined));
    }
  };
  await Promise.all(Array.from({ length: TURNS_A_THREAD }, submitInTurn));
}

/** Keeps turns queueing until `signal` aborts, and resolves once every process has ended. */
export async function runWorkload(gate: Gate, signal: AbortSignal): Promise<void> {
  await Promise.all(THREADS.map((thread) => keepBusy(gate, thread, signal)));
}
