import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { MachineService } from "@turngate/admission";
import { type Agent, agentNamed } from "@turngate/agents";
import type { Ancestor } from "@turngate/contracts";
import { expect, onTestFinished, test } from "vitest";
import { AgentProcesses } from "./agent-process.ts";

/** A real process, for its command line. Its age is made up. */
async function start(words: string[], ageMs: number): Promise<Ancestor> {
  const cwd = mkdtempSync(join(tmpdir(), "turngate-launcher-"));
  for (const name of ["gemini.js", "other.js"]) writeFileSync(join(cwd, name), "process.stdin.resume(); console.log()");
  const child = spawn(process.execPath, words, { cwd });
  onTestFinished(() => {
    child.kill();
    rmSync(cwd, { recursive: true });
  });
  await once(child.stdout, "data");
  return { pid: child.pid as number, startTime: "1", ageMs };
}

test.skipIf(process.platform === "win32").each([
  ["a launcher that started its agent at once", ["gemini.js", "-p", "go"], 1000, true],
  ["a launcher that a busy machine held up", ["gemini.js", "-p", "go"], 60_000, true],
  ["a user's program that is named after the agent", ["gemini.js", "--jobs", "4"], 1000, false],
  ["such a program with no arguments", ["gemini.js"], 1000, false],
  ["another program with the same arguments", ["other.js", "-p", "go"], 1000, false],
])("case 130: whether the session takes in %s", async (_, words, ageMs, isTaken) => {
  const agentWords = ["--max-old-space-size=512", "gemini.js", "-p", "go"];
  const [agent, parent] = await Promise.all([start(agentWords, 0), start(words, ageMs)]);
  const hook = { pid: process.pid, startTime: "1", ageMs: 0 };
  const processes = { ancestorsOf: async (_pid: number) => [hook, agent, parent] } as MachineService["processes"];
  const call = { agent: "gemini", type: "open", session: "a", pid: hook.pid, parentPid: agent.pid } as const;
  const found = await new AgentProcesses(processes).of(agentNamed("gemini") as Agent, call, async () => true);
  expect([found?.process.pid, found?.agentProcess.pid]).toEqual([(isTaken ? parent : agent).pid, agent.pid]);
});
