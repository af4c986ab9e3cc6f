import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Machine, machineLayer } from "@turngate/admission";
import type { HostOrders } from "@turngate/contracts";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startReporting } from "./reporter.ts";
import { CurrentRoute, type LeaderRoute } from "./route.ts";

const PATIENCE = { timeout: 30_000 };

/** A follower whose leader has had a real process paused. */
async function pausedByLeader() {
  const runtime = ManagedRuntime.make(machineLayer({}));
  const machine = await runtime.runPromise(Machine);
  const child = spawn("sleep", ["600"]);
  const current = new CurrentRoute();
  onTestFinished(() => {
    current.close();
    child.kill("SIGKILL");
    return runtime.dispose();
  });
  const root = (await machine.processes.identify(child.pid as number)) ?? expect.unreachable();
  const guard = { commands: [{ root }], paused: [{ root }], lookEveryMs: 1000, sampleBelowBytes: 0, isUrgent: false };
  const orders: HostOrders = { measure: [["t", root]], kill: [], watch: [], atWork: [], isCloseLook: false, guard };
  const leader = { orders };
  current.set({ report: async () => leader.orders } as unknown as LeaderRoute);
  await startReporting(current, machine);
  const state = () => expect.poll(() => /\) (\w)/.exec(readFileSync(`/proc/${root.pid}/stat`, "utf8"))?.[1], PATIENCE);
  await state().toBe("T");
  return { current, leader, child, root, guard, state };
}

describe.runIf(process.platform === "linux")(
  "a command that is paused on a follower's host",
  { timeout: 60_000 },
  () => {
    test("goes on when the leader says so", async () => {
      const { leader, guard, state } = await pausedByLeader();
      leader.orders = { ...leader.orders, guard: { ...guard, paused: [] } };
      await state().toBe("S");
    });

    test("goes on when no leader answers", async () => {
      const { current, state } = await pausedByLeader();
      current.set(undefined);
      await state().toBe("S");
    });

    test("is ended without running again", async () => {
      const { leader, child, root, guard } = await pausedByLeader();
      const kill = vi.spyOn(process, "kill");
      onTestFinished(() => kill.mockRestore());
      leader.orders = { ...leader.orders, kill: [["t", root]], guard: { ...guard, paused: [] } };
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
      const signals = kill.mock.calls.map(([, signal]) => signal);
      expect(signals.slice(0, signals.indexOf("SIGKILL"))).not.toContain("SIGCONT");
    });
  },
);
