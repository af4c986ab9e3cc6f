import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { fakeHost } from "../testing/fake-host.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

vi.setConfig({ testTimeout: 120_000 });

const GROWER = [process.execPath, join(import.meta.dirname, "../testing/steady-grower.mjs")];
/** The trailing command keeps the shell alive. */
const IN_SHELL = ["sh", "-c", '"$@"; exit $?', "sh", ...GROWER];
const SIZES = /at \d+(\.\d)? [MG]iB, with \d+ MiB left on the machine/;

function isStopped(pid) {
  try {
    return /\) T /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return undefined;
  }
}

/** Starts a growing command on a host of 2 GB with this percentage available, and then leaves the host 49 MiB. */
async function runShort(box, args, availableMemory = 80) {
  const host = fakeHost(join(box.dir, "host"), { totalKib: 2_000_000 });
  host.set({ availableMemory });
  const server = await box.serve(...host.flags);
  await box.api("PATCH", "/v1/settings", { memory: { guard: true } });
  box.write("list", "one\n");
  const run = box.start(args);
  await run.prints("grown");
  const pid = Number(box.read("grower.pid"));
  await until(() => readFileSync(`/proc/${pid}/oom_score_adj`, "utf8") === "800\n");
  host.set({ availableMemory: 2.5 });
  await until(() => isStopped(pid));
  return { host, server, run, pid };
}

describe.runIf(process.platform === "linux")("a paused command", () => {
  // Another program took the memory, so the guard ends nothing.
  const paused = (box, command = ["run"]) => runShort(box, [...command, "--tool", "--label", "it", "--", ...IN_SHELL]);

  test.for([
    ["room returns", ({ host }) => host.set({})],
    ["the guard is turned off", (_, box) => box.api("PATCH", "/v1/settings", { memory: { guard: false } })],
    ["the server stops", ({ server }) => server.child.kill("SIGTERM")],
    ["the server is killed", ({ server }) => server.signalGroup("SIGKILL")],
    ["the server hangs", ({ server }) => server.signalGroup("SIGSTOP")],
  ] as const)("goes on when %s", async ([, act], { box }) => {
    const scene = await paused(box);
    await until(async () => (await box.turn("it")).paused);
    await act(scene, box);
    await until(() => isStopped(scene.pid) === false);
  });

  test.for([
    ["cancel", "SIGTERM"],
    ["force-stop", "SIGKILL"],
  ])("is ended by %s", async ([verb = "", signal], { box }) => {
    const { run } = await paused(box);
    await box.cli(verb, (await box.turn("it")).id);
    expect(await run.done).toMatchObject({ signal });
  });

  test.for([[["run"]], [["batch", "list"]]])("is woken by %s to take a Ctrl-C", async ([command], { box }) => {
    const { run } = await paused(box, command);
    run.signalGroup("SIGINT");
    // Its output closes only once the grower has ended too.
    expect(await run.done).toMatchObject({ signal: "SIGINT" });
  });
});

describe.runIf(process.platform === "linux")("a command that cannot fit", () => {
  test("is ended, and run says why and ends as by SIGKILL", async ({ box }) => {
    const { run } = await runShort(box, ["run", "--tool", "--label", "it", "--", ...IN_SHELL], 5.5);
    const { signal, stderr } = await run.done;
    expect(signal).toBe("SIGKILL");
    expect(stderr.match(/ended for lack of memory/g)).toHaveLength(1);
    expect(stderr).toMatch(SIZES);
    expect(await box.turn("it")).toMatchObject({ outcome: "failed", endReason: { code: "out_of_memory" } });
  });

  test("fails its line of a batch", async ({ box }) => {
    const { run } = await runShort(box, ["batch", "list", "--json", "--tool", "--", ...IN_SHELL], 5.5);
    const { code, stdout } = await run.done;
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      status: "failed",
      signal: "SIGKILL",
      error: expect.stringMatching(SIZES),
    });
  });

  test("beneath a plain run is ended alone, and run names it", async ({ box }) => {
    const { run } = await runShort(box, ["run", "--", ...IN_SHELL], 5.5);
    const { code, stderr } = await run.done;
    expect(code).toBe(137);
    expect(stderr).toMatch(new RegExp(`Ended steady-grower.mjs ${SIZES.source}`));
  });
});

describe.runIf(process.platform === "linux")("on a Mac, a runaway whose pages are compressed", () => {
  async function pausedOnMac(box, speed = "quick") {
    const mac = join(import.meta.dirname, "../testing/stand-in-mac.mjs");
    await box.spawn(process.execPath, ["--import", mac, CLI, "serve", "--port", "0"]).prints("Controls:");
    await box.api("PATCH", "/v1/settings", { memory: { guard: true } });
    const run = box.start(["run", "--tool", "--label", "it", "--", ...IN_SHELL]);
    await run.prints("grown");
    if (speed === "slow") box.write("slow", "");
    const pid = Number(box.read("grower.pid"));
    await until(() => isStopped(pid));
    return { run, pid };
  }

  // There the guard cannot see a pending signal, so the command would wait for the guard to end it or let it go on.
  test("takes a Ctrl-C while it is paused", async ({ box }) => {
    const { run } = await pausedOnMac(box);
    const acts = async () => (await box.status()).hosts[0]?.guard?.acts;
    const before = await acts();
    run.signalGroup("SIGINT");
    expect(await run.done).toMatchObject({ signal: "SIGINT" });
    expect(await acts()).toEqual(before);
  });

  test.for(["quick", "slow"])("stays paused until it is ended, with a %s ps (case 152)", async (speed, { box }) => {
    const { run, pid } = await pausedOnMac(box, speed);
    const levels = new Set<string | undefined>();
    // The guard may let it try once more. Within one pause, a process that has stopped must not run again.
    let stoppedBy: string | undefined;
    await until(async () => {
      const wasStopped = isStopped(pid);
      const [host] = (await box.status()).hosts;
      levels.add(host?.pressure);
      const { act, at } = host?.guard?.acts[0] ?? expect.unreachable();
      expect(act !== "paused" || at !== stoppedBy || wasStopped).toBe(true);
      if (act === "paused" && isStopped(pid)) stoppedBy = at;
      return act === "ended";
    });
    expect(await run.done).toMatchObject({ signal: "SIGKILL", stderr: expect.stringMatching(SIZES) });
    expect(levels).not.toContain("unknown");
  });
});
