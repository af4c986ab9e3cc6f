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
  Memory: 6000 MiB available - 900 MiB promised - 3500 MiB kept = 1600 MiB spare
  Kept: 800 MiB floor + 700 MiB for unusual peaks + 2000 MiB for tools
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

it("shows a sum that adds up although each term is rounded", () => {
  const odd = {
    availableBytes: 6000.4 * MIB,
    promisedBytes: 899.6 * MIB,
    floorBytes: 799.6 * MIB,
    spareBytes: 4301.2 * MIB,
  };
  expect(render({ ...calmHost, memory: { ...calmHost.memory, ...odd } })).toContain(
    "6000 MiB available - 900 MiB promised - 800 MiB kept = 4300 MiB spare",
  );
});

it("says whether the guard is off, watching or blind, and names a culprit as text", () => {
  const guard = { isShort: false, pauseBelowBytes: 500 * MIB, paused: [], acts: [], culprit: null };
  expect(render({ ...calmHost, guard: null })).toContain('Guard: off. "turngate settings set memory.guard=true"');
  expect(render({ ...calmHost, guard })).toContain(
    "Guard: watching, and pauses growing commands below 500 MiB of room\n",
  );
  expect(render({ ...calmHost, guard, memory: null })).toContain("Guard: on, but idle");
  expect(render({ ...calmHost, guard: null, silent: true })).toContain("Guard: unknown, since the host is silent\n");
  const text = render({
    ...calmHost,
    guard: { ...guard, isShort: true, culprit: { name: "\x1b[2Jfirefox", bytes: 3072 * MIB } },
  });
  expect(text).toMatch(/^Guard: memory is short, with 5.9 GiB available · .*firefox holds 3 GiB$/m);
  expect(text).not.toContain("\x1b");
});

it("lists tools under their turns", () => {
  const tool = (id: string, parentId: string) => ({ id, parentId, kind: "tool" });
  const text = render(calmHost, [{ id: "a" }, { id: "b" }, tool("t", "a"), tool("u", "t"), tool("v", "unlisted")]);
  expect(text).toMatch(/^a .*\n└ t +running \(tool\).*\n {2}└ u .*\nb .*\nv +running \(tool\)/m);
});
