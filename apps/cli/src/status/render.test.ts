import type { Status, Turn } from "@turngate/contracts";
import { expect, it } from "vitest";
import { renderStatus } from "./render.ts";

const MIB = 2 ** 20;
const memory = { totalBytes: 8000 * MIB, availableBytes: 6000 * MIB, promisedBytes: 900 * MIB, floorBytes: 800 * MIB };
const calmHost = {
  name: "box",
  running: 1,
  maxRunningTurns: null,
  paceByHostLoad: true,
  pressure: "calm",
  signals: [],
  heaviest: [],
  memory: { ...memory, reserveBytes: 0, toolRoomBytes: 0, spareBytes: 4300 * MIB },
  cpu: null,
  runningTools: 0,
  maxRunningTools: null,
  promises: [],
  leftovers: [],
  sessions: [],
};

function render(host: object, turns: object[] = []) {
  const status = {
    running: 0,
    suspended: 0,
    waiting: 0,
    quotas: [],
    tenants: [],
    accounts: [],
    hosts: [host],
  } as unknown as Status;
  const time = new Date(0).toISOString();
  const plain = { state: "running", stop: null, submittedAt: time, threadId: null, label: null, parentId: null };
  return renderStatus(
    status,
    turns.map((turn) => ({ ...plain, priority: "normal", tenant: null, ...turn })) as Turn[],
    0,
  ).join("\n");
}

it("gives the forecast as sums, with what is promised to whom, and names leftovers", () => {
  const agent = {
    id: "a",
    kind: "turn",
    label: "agent",
    profile: "claude",
    memory: { expected: 500 * MIB, basis: "learned", used: 200 * MIB, promised: 300 * MIB },
    cpu: { expected: 1, basis: "default", used: null, promised: 1 },
  };
  const text = render({
    ...calmHost,
    runningTools: 1,
    maxRunningTools: 2,
    memory: { ...memory, reserveBytes: 1500 * MIB, toolRoomBytes: 2000 * MIB, spareBytes: 1600 * MIB },
    cpu: { cores: 4, usedCores: 0.5, promisedCores: 1, spareCores: 2.75 },
    promises: [agent],
    next: { ...agent, kind: "tool", label: "suite" },
    leftovers: [{ turnId: "old", pid: 41, name: "\x1b[2Jvite", bytes: 90 * MIB, ageMs: 5000 }],
    sessions: [{ label: "Codex in shop", leftovers: [{ pid: 42, name: "tsc", bytes: 50 * MIB, ageMs: 9000 }] }],
  });
  expect(text).toContain(`Forecast
  Memory: 6000 MiB available - 900 MiB promised - 1500 MiB reserve (covers the floor of 800 MiB) - 2000 MiB for tools = 1600 MiB spare
  CPU: 4 cores - 0.5 used - 1 promised + 0.25 leeway = 2.75 spare
  Next: tool suite needs 500 MiB (learned) and 1 core (default)`);
  expect(text).toMatch(/^agent +500 MiB learned +200 MiB +300 MiB +1 default +- +1 +claude\nall others .* 600 MiB /m);
  expect(text).toMatch(
    /^LEFT BEHIND.*\nvite +41 +90 MiB +5 s +old\ntsc +42 +50 MiB +9 s +Codex in shop\n"turngate clean".*"turngate top"/m,
  );
  expect(text).toMatch(/^box .* 1 of 2$/m);
});

it("says that pacing holds turns back although the forecast has room", () => {
  const host = { ...calmHost, promises: [], cpu: { cores: 4, usedCores: 3, promisedCores: 0, spareCores: 1.25 } };
  expect(render({ ...host, cpuBusy: true })).toContain("Whatever is spare, pacing slows starts while the CPU is busy");
  expect(render({ ...host, pressure: "severe" })).toContain("pacing holds starts while pressure is severe");
  expect(render(host)).not.toContain("Whatever");
  expect(render({ ...host, cpuBusy: true, paceByHostLoad: false })).not.toContain("Whatever");
});

it("lists tools under their turns", () => {
  const tool = (id: string, parentId: string) => ({ id, parentId, kind: "tool" });
  const text = render(calmHost, [{ id: "a" }, { id: "b" }, tool("t", "a"), tool("u", "t"), tool("v", "unlisted")]);
  expect(text).toMatch(/^a .*\n└ t +running \(tool\).*\n {2}└ u .*\nb .*\nv +running \(tool\)/m);
});
