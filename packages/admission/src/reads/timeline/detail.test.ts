import { expect, it } from "vitest";
import { openService, startProcess } from "../../testing/harness.ts";

const LONG = { leaseMs: 600_000 };

it("166: has every turn and tool that waited or ran in the period, however short, and no request", async () => {
  const gate = await openService({ settings: { maxRunningTurns: 1 } });
  const finish = (id: string) => gate.call("finish", { id, outcome: "completed" });
  await gate.submit("before", LONG);
  await finish("before");
  await gate.advance(5000);
  const beganMs = gate.clock.wallMs();
  await gate.submit("long", { ...LONG, threadId: "t" });
  await gate.submit("waits", LONG);
  await gate.submit("tool", { ...LONG, kind: "tool", parentId: "long" });
  await gate.submit("request", { ...LONG, kind: "request", parentId: "long", provider: "p" });
  await gate.advance(200);
  await Promise.all(["tool", "request"].map(finish));
  await gate.advance(5000);
  await finish("long");
  await gate.submit("after", LONG);
  await gate.open();

  const { bars, truncated } = await gate.call("timelineDetail", { periodMs: 2000, untilMs: beganMs + 1000 });
  expect(truncated).toBe(false);
  expect(bars.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { id: "long", kind: "turn", threadId: "t", startedMs: beganMs, endedMs: beganMs + 5200 },
    { id: "tool", kind: "tool", parentId: "long", endedMs: beganMs + 200, outcome: "completed" },
    { id: "waits", submittedMs: beganMs, startedMs: beganMs + 5200, waitedMs: { capacity: 5200 } },
  ]);
});

it("reads on through turns that ended in the same millisecond", async () => {
  const gate = await openService();
  await Promise.all(Array.from({ length: 1100 }, (_, n) => gate.submit(`t${n}`, { threadId: "t", held: true })));
  await gate.call("cancelThread", { threadId: "t" });
  const { bars } = await gate.call("timelineDetail", {});
  expect(bars.filter(({ outcome }) => outcome === "cancelled")).toHaveLength(1100);
});

it("keeps a light command and the memory of each owner through a restart, for as long as history", async () => {
  const gate = await openService();
  const source = { agent: "claude", threadId: "chat", title: "Agent" };
  const command = { profile: "ls", label: "ls", weight: "light" } as const;
  await gate.submit("measured", { ...LONG, threadId: "build" });
  await gate.call("renew", { id: "measured", pid: startProcess().pid });
  await gate.call("sessionEvent", { type: "prompt", id: "prompt", source });
  await gate.call("sessionEvent", { type: "tool-start", id: "a", callId: "1", source, command });
  await gate.advance(200);
  const commands = async () => (await gate.call("timelineDetail", {})).bars.filter(({ kind }) => kind === "command");
  const [running] = await commands();
  expect(running).toMatchObject({ label: "ls", threadId: "chat", parentId: "prompt" });
  await gate.call("sessionEvent", { type: "tool-end", id: "b", callId: "1", source });
  await gate.advance(3000);
  await gate.call("finish", { id: "measured", outcome: "completed" });
  await gate.advance(2000);
  await gate.open();

  expect(await commands()).toMatchObject([{ startedMs: running.startedMs, endedMs: running.startedMs + 200 }]);
  const owners = async () => (await gate.call("timelineDetail", {})).memory.flatMap((stretch) => stretch.owners);
  expect((await owners())[0]).toMatchObject({ label: "build", threadId: "build", turnId: "measured" });
  await gate.call("updateSettings", { historyMs: 1000 });
  await gate.advance(3000);
  await gate.call("updateSettings", { historyMs: null });
  expect([await commands(), await owners()]).toEqual([[], []]);
});
