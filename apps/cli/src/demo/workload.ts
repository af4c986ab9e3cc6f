import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Gate, RunningTurn } from "@turngate/gate";
import { THREADS, type Thread } from "./cast.ts";
import type { DemoMachine } from "./machine.ts";

const MIB = 2 ** 20;
/** One runs while the other waits behind it. This bounds the queue. */
const TURNS_A_THREAD = 2;
/** With four slots for them, the list changes about every five seconds: time enough to read a row and press its button. */
const TURN_MS = 30_000;
const CHILD_MS = 15_000;
const PAUSE_AFTER_FAILURE_MS = 5000;
const NEEDS = { memoryBytes: 200 * MIB, cpuCores: 0.1 };

async function busyFor(machine: DemoMachine, turn: RunningTurn, typicalMs: number): Promise<void> {
  const forMs = randomInt(typicalMs * 0.6, typicalMs * 1.4);
  const { pid, ended } = machine.start({ name: "agent", peakMib: randomInt(120, 240), forMs }, turn.signal);
  // It is refused if the turn has been stopped meanwhile.
  await turn.registerProcess(pid).catch(() => undefined);
  if (!(await ended)) throw new Error("The agent was stopped");
}

/** One step after another, so that a thread has one process at a time. */
async function play(
  machine: DemoMachine,
  turn: RunningTurn,
  { spec, delegates, tool, failure }: Thread,
): Promise<void> {
  if (delegates) {
    await turn.delegate({ ...NEEDS, provider: spec.provider, label: delegates }, (child) =>
      busyFor(machine, child, CHILD_MS),
    );
  }
  if (tool) await turn.tool({ ...NEEDS, label: tool, profile: tool }, (child) => busyFor(machine, child, CHILD_MS));
  await busyFor(machine, turn, TURN_MS);
  turn.setUsage({ inputTokens: randomInt(800, 3000), outputTokens: randomInt(100, 900) });
  if (failure) throw new Error(failure);
}

async function keepBusy(
  gate: Gate,
  machine: DemoMachine,
  thread: Thread,
  signal: AbortSignal,
  onQueued: () => void,
): Promise<void> {
  const { spec, steps } = thread;
  let step = 0;
  const submitInTurn = async (): Promise<void> => {
    while (!signal.aborted) {
      const label = steps[step++ % steps.length];
      await gate
        .run({ ...NEEDS, ...spec, estimatedTokens: 2400, label, signal, onWait: onQueued }, (turn) =>
          play(machine, turn, thread),
        )
        // The visitor may remove or stop any turn, and the thread carries on.
        .catch(() => sleep(PAUSE_AFTER_FAILURE_MS, undefined, { signal }).catch(() => undefined));
    }
  };
  await Promise.all(Array.from({ length: TURNS_A_THREAD }, submitInTurn));
}

/** Keeps turns queueing until `signal` aborts, and resolves once all have ended. */
export async function runWorkload(gate: Gate, machine: DemoMachine, signal: AbortSignal): Promise<void> {
  const threads: Promise<void>[] = [];
  // Each joins the line before the next, so that the opening scene is always the same.
  for (const thread of THREADS) {
    await new Promise<void>((queued) => threads.push(keepBusy(gate, machine, thread, signal, queued).finally(queued)));
  }
  await Promise.all(threads);
}
