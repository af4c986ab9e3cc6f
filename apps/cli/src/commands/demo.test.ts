import { readdirSync, readFileSync } from "node:fs";
import type { Turn } from "@turngate/contracts";
import { expect } from "vitest";
import { test, until } from "../testing/sandbox.ts";

/** Every descendant inherits the variable, whoever its parent has become. */
function processesWith(variable: string) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").includes(variable);
    } catch {
      return false;
    }
  });
}

test.runIf(process.platform === "linux")(
  "the demo queues, delegates, survives a Force stop, shows the guard with no real process, and leaves nothing after Ctrl-C",
  async ({ box }) => {
    const demo = box.start(["demo", "--no-open"], { TMPDIR: box.dir, TURNGATE_TOKEN: "for-another-server" });
    await demo.prints("Ctrl-C");
    const [, url, code] = /(http:\S+)\/#code=([\w-]+)/.exec(demo.output.stdout) ?? [];
    const signIn = await fetch(`${url}/v1/sign-in`, { method: "POST", body: JSON.stringify({ code }) });
    const headers = { authorization: `Bearer ${(await signIn.json()).token}` };
    const api = async (path: string, method = "GET") => (await fetch(`${url}/v1/${path}`, { method, headers })).json();
    const some = (check: (turn: Turn) => unknown) => until(async () => (await api("turns")).turns.find(check));

    await some((turn) => turn.waitingOn?.reason === "capacity");
    await some((turn) => turn.blocksParent && turn.state === "running");
    const isSlow = (turn: Turn) => turn.threadId === "review-api" && turn.state === "running";
    const slow = await some(isSlow);
    const stoppedAt = new Date().toISOString();
    await api(`turns/${slow.id}/force-stop`, "POST");
    await some((turn) => turn.id === slow.id && turn.endReason?.code === "forced");
    await some((turn) => turn.state === "running" && turn.startedAt !== null && turn.startedAt > stoppedAt);
    await some((turn) => turn.label === "node import.js" && turn.endReason?.code === "out_of_memory");
    const { acts, bars } = await api("timeline/detail");
    expect(acts.map(({ message }) => message.split(" ", 2).join(" "))).toEqual(
      expect.arrayContaining(["Paused pytest", "Resumed pytest", "Paused node", "Ended node"]),
    );
    expect(bars.find(({ label }) => label === "pytest").pauses[0]).toEqual({
      fromMs: expect.closeTo(acts.find(({ message }) => message.startsWith("Paused pytest")).atMs, -2),
      toMs: acts.find(({ message }) => message.startsWith("Resumed pytest")).atMs,
    });
    expect(processesWith(`TMPDIR=${box.dir}`)).toHaveLength(1);
    expect(readdirSync(box.dir)).toEqual([expect.stringMatching(/^turngate-demo-/)]);

    demo.signalGroup("SIGINT");
    expect(await demo.done).toMatchObject({ code: 0, stderr: "" });
    expect(readdirSync(box.dir)).toEqual([]);
    expect(processesWith(`TMPDIR=${box.dir}`)).toEqual([]);
  },
);

test("case 104: the demo keeps its link out of a pipe", async ({ box }) => {
  const demo = box.start(["demo"], { TMPDIR: box.dir, BROWSER: "true" });
  await demo.prints("Ctrl-C");
  demo.signalGroup("SIGINT");
  const { code, stdout } = await demo.done;
  expect(code).toBe(0);
  expect(stdout).toContain("turngate open --data-dir");
  expect(stdout).not.toContain("#code=");
});
