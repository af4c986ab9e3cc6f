import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished, vi } from "vitest";
import type { Gate, Survivor, TurnSpec } from "./index.ts";
import { deferred, describeBothGates, tempDir, untilAborted } from "./testing/harness.ts";

const ended = (gate: Gate, id: string) => gate.wait(id, { until: "end" });

function startAgent() {
  const agent = spawn("sleep", ["600"]);
  const exited = once(agent, "exit");
  const kill = () => {
    agent.kill("SIGKILL");
    return exited;
  };
  onTestFinished(async () => void (await kill()));
  return { pid: agent.pid as number, kill };
}

/** Leaves the turn "old" started with a living process, as a worker that was killed would. */
async function leaveSurvivor(gate: Gate, spec: TurnSpec = {}) {
  const agent = startAgent();
  const registered = deferred();
  const worker = await gate.work("chat", async (turn) => {
    await turn.registerProcess(agent.pid);
    registered.resolve();
    await new Promise(() => undefined);
  });
  await gate.submit({ id: "old", worker: "chat", payload: "text", runTimeoutMs: 600_000, ...spec });
  await registered.promise;
  await worker.close();
  return agent;
}

describeBothGates("a turn whose process outlives its worker", (open, restart) => {
  it("is reported with its pid to a worker that did not ask, after a restart too", async () => {
    const dataDir = tempDir();
    const before = await open({}, dataDir);
    const { pid } = await leaveSurvivor(before);
    const onError = vi.fn();
    await (await restart(before, dataDir)).work("chat", vi.fn(), { stillRunning: [], onError });
    const message = expect.stringContaining(`process ${pid} lives`);
    expect(onError.mock.calls).toMatchObject([[{ message }, { id: "old", state: "running" }]]);
  });

  it("can be adopted once, and then outlasts the process and hears of a stop", async () => {
    const gate = await open();
    const agent = await leaveSurvivor(gate);
    const [handler, heard] = [vi.fn(), deferred<Survivor>()];
    await gate.work("chat", handler, { onSurvivor: heard.resolve });
    const { turn, pid, adopt } = await heard.promise;
    expect([turn.payload, pid]).toEqual(["text", agent.pid]);
    expect(await adopt((adopted) => untilAborted(adopted.signal).catch(() => undefined))).toBe(true);
    expect(await adopt(handler)).toBe(false);
    await agent.kill();
    await gate.status({ fresh: true });
    expect(await gate.cancel("old")).toMatchObject({ state: "running", stop: "requested" });
    expect(await ended(gate, "old")).toMatchObject({ outcome: "completed", attempt: 1 });
    expect(handler).not.toHaveBeenCalled();
  });

  it("runs again once the worker has ended the process, and cannot be adopted then", async () => {
    const gate = await open();
    const agent = await leaveSurvivor(gate, { ifLost: "requeue" });
    const heard = deferred<Survivor>();
    const onSurvivor = (survivor: Survivor) => agent.kill().then(() => heard.resolve(survivor));
    await gate.work("chat", vi.fn(), { onSurvivor });
    expect(await ended(gate, "old")).toMatchObject({ outcome: "completed", attempt: 2 });
    expect(await (await heard.promise).adopt(vi.fn())).toBe(false);
  });
});

describeBothGates("reconciling", (open, restart) => {
  const row = { id: "m", worker: "chat", label: "first", payload: { text: "first" }, provider: "p", model: "m" };

  it.each([
    [{ payload: { text: "edited" } }, {}],
    [{ priority: "interactive", label: "edited" }, {}],
    [{ label: null }, { label: undefined }],
    [{ provider: "q" }, { model: undefined }],
    [{ provider: null }, { provider: undefined, model: undefined }],
  ] as const)("takes the first row or the edited one after %o, and no other", async (edit, removed) => {
    const dataDir = tempDir();
    const before = await open({}, dataDir);
    await before.submit(row);
    const { seq, payload, label, provider } = await before.update("m", edit);
    const gate = await restart(before, dataDir);
    for (const repeat of [{ ...row, ...edit, ...removed } as TurnSpec, row])
      expect(await gate.submit(repeat)).toMatchObject({ seq, payload, label, provider });
    await expect(gate.submit({ ...row, payload: "other" })).rejects.toMatchObject({ code: "id_conflict" });
  });

  it("takes a row that is no longer held or preparing", async () => {
    const gate = await open();
    const { seq } = await gate.submit({ ...row, held: true, preparing: true });
    await expect(gate.submit(row)).rejects.toMatchObject({ code: "id_conflict" });
    await Promise.all([gate.unhold("m"), gate.ready("m")]);
    expect((await gate.submit(row)).seq).toBe(seq);
  });

  it("gives a waiting turn to the resident process that its repeat names", async () => {
    const gate = await open();
    const [old, successor] = [startAgent(), startAgent()];
    await gate.submit({ ...row, threadId: "t", pid: old.pid });
    await old.kill();
    await gate.submit({ ...row, threadId: "t", pid: successor.pid });
    const sessions = async () => (await gate.status({ fresh: true })).hosts[0]?.sessions;
    await expect.poll(sessions).toMatchObject([{ pid: successor.pid, turnId: "m" }]);
  });
});
