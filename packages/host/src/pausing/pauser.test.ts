import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GuardTarget, ProcessIdentity } from "@turngate/contracts";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { ProcessTable } from "../processes/process-table.ts";
import { openProcesses, processTableOf } from "../processes/processes.ts";
import { PATIENCE, start } from "../testing/scripts.ts";

vi.setConfig({ testTimeout: 60_000 });

const stateOf = ({ pid }: { pid: number }) => /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"))?.[1];
const scoreOf = ({ pid }: { pid: number }) => Number(readFileSync(`/proc/${pid}/oom_score_adj`, "utf8"));
const areStopped = (all: ProcessIdentity[], expected: boolean[]) =>
  expect.poll(() => all.map((each) => stateOf(each) === "T"), PATIENCE).toEqual(expected);

function guardOf(root: ProcessIdentity, table: ProcessTable) {
  const processes = openProcesses({ ...table, isCostly: false }, (name) => name === "agent.sh");
  onTestFinished(() => processes.guard(undefined));
  const list = () => processes.measure({ measure: [["turn", root]] });
  const order = (paused: GuardTarget[], commands = paused) =>
    processes.guard({ commands, paused, lookEveryMs: 1000, sampleBelowBytes: 0, isUrgent: true });
  return { list, order, sample: (paused: GuardTarget[]) => list().then(() => order(paused)) };
}

function scratch(name: string, text: string): string {
  const folder = mkdtempSync(join(tmpdir(), "turngate-pauser-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const onLinux = process.platform === "linux";

describe.runIf(onLinux).for(["linux", "darwin"] as const)("with the process table of %s", (platform) => {
  const launch = (script: string) => start(script, { platform });
  const table = () => processTableOf(platform);

  test("a whole tree is paused, with a child born after the listing, and goes on", async () => {
    const script = launch("(sleep 600 & echo $!; wait) & read -r _; sleep 600 & echo $!; wait");
    const [root, grandchild] = [await script.processAt(0), await script.processAt(1)];
    const guard = guardOf(root, table());
    await guard.list();
    script.go();
    const all = [root, grandchild, await script.processAt(2)];
    await guard.order([{ root }]);
    await areStopped(all, [true, true, false]);
    await guard.sample([{ root }]);
    await areStopped(all, [true, true, true]);
    await guard.sample([]);
    await areStopped(all, [false, false, false]);
  });

  test("a branch is paused without its root or its sibling", async () => {
    const script = launch("sleep 600 & echo $!; sleep 600 & echo $!; wait");
    const [root, branch, sibling] = [await script.processAt(0), await script.processAt(1), await script.processAt(2)];
    await guardOf(root, table()).sample([{ root, branch }]);
    await areStopped([root, branch, sibling], [false, true, false]);
  });

  test("what somebody else stopped stays stopped, however pauses and listings alternate", async () => {
    const script = launch("sleep 600 & echo $!; wait");
    const [root, child] = [await script.processAt(0), await script.processAt(1)];
    process.kill(child.pid, "SIGSTOP");
    await areStopped([child], [true]);
    const guard = guardOf(root, table());
    await guard.sample([{ root }]);
    await guard.sample([]);
    await guard.order([{ root }]);
    await areStopped([root, child], [true, true]);
    await guard.order([]);
    await areStopped([root, child], [false, true]);
  });

  test("a process that is woken before a listing showed it stopped is paused again", async () => {
    const root = await launch("exec sleep 600").processAt(0);
    const guard = guardOf(root, table());
    await guard.sample([{ root }]);
    process.kill(root.pid, "SIGCONT");
    await guard.sample([{ root }]);
    await areStopped([root], [true]);
  });

  test("an agent beneath a command is not paused, even at first sight, and its own commands are", async () => {
    const script = launch(`sh ${scratch("agent.sh", "echo $$; sleep 600 & echo $!; wait")}; :`);
    const [root, agent, inner] = [await script.processAt(0), await script.processAt(1), await script.processAt(2)];
    await guardOf(root, table()).sample([{ root }]);
    await areStopped([root, agent, inner], [true, false, true]);
  });

  // `script` gives the terminal, and its own child is never paused.
  test.for([
    ["a shell with its job", 2, [true, false, true, true, true]],
    ["the job of a shell that cannot be paused", 1, [true, false, false, true]],
  ] as const)("nobody takes it for a Ctrl-Z when %s is paused", async ([, depth, stopped]) => {
    const log = scratch("terminal", "");
    const shell = depth === 1 ? "exec bash --norc -i" : "exec timeout --foreground 600 bash --norc -i";
    const script = launch(`SHELL=/bin/sh exec script -qfc "${shell}" ${log} >/dev/null`);
    const shown = (pattern: RegExp) => vi.waitUntil(() => pattern.exec(readFileSync(log, "utf8")), PATIENCE);
    script.child.stdin.write(`sh -c 'sleep 600 & echo "pid $!."; wait'; echo "status $?."\n`);
    const pid = Number((await shown(/pid (\d+)\./))[1]);
    const line = (await openProcesses(table()).ancestorsOf(pid)).slice(0, stopped.length).reverse();
    const root = await script.processAt(0);
    const guard = guardOf(root, table());
    for (let round = 0; round < 5; round++) {
      await guard.sample([{ root }]);
      await areStopped(line, [...stopped]);
      await guard.sample([]);
      await areStopped(
        line,
        stopped.map(() => false),
      );
    }
    process.kill(pid, "SIGKILL");
    expect((await shown(/status (\d+)\./))[1]).toBe("0");
    expect(readFileSync(log, "utf8")).not.toContain("Stopped");
  });
});

test.runIf(onLinux)(
  "a command's score is raised and never lowered, and an agent beneath it gives it back",
  async () => {
    const agentFile = scratch("agent.sh", "echo $$; read -r _");
    const script = start(`sleep 600 & echo $!; read -r _; sh ${agentFile}; :`);
    const [root, eager] = [await script.processAt(0), await script.processAt(1)];
    writeFileSync(`/proc/${eager.pid}/oom_score_adj`, "1000");
    const guard = guardOf(root, processTableOf("linux"));
    await guard.list();
    await guard.order([], [{ root }]);
    script.go();
    const agent = await script.processAt(2);
    await guard.list();
    await guard.order([], [{ root }]);
    expect([root, eager, agent].map(scoreOf)).toEqual([800, 1000, scoreOf(process)]);
  },
);

test.runIf(onLinux)("the program that runs the guard is never paused, and keeps its score", async () => {
  const branch = await start("exec sleep 600").processAt(0);
  const root = (await openProcesses().identify(process.pid)) ?? expect.unreachable();
  const score = scoreOf(process);
  const kill = vi.spyOn(process, "kill").mockReturnValue(true);
  await guardOf(root, processTableOf("linux")).sample([{ root }]);
  const signalled = kill.mock.calls.map(([pid]) => pid);
  kill.mockRestore();
  expect(signalled).toContain(branch.pid);
  expect(signalled).not.toContain(process.pid);
  expect(scoreOf(process)).toBe(score);
});
