import { expect } from "vitest";
import { shellWord } from "../terminal/text.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

/** Prints each signal that it gets. SIGUSR2 ends it, and is relayed after whatever came before. */
const LISTENER = `
for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(name, () => console.log(name));
process.on("SIGUSR2", () => setImmediate(() => process.exit(3)));
setInterval(() => {}, 1000);
console.log("ready " + process.ppid);`;

test("six commands run two at a time, in order, each with its own output and exit code", async ({ box }) => {
  await box.serve("--max-running", "2");
  const labels = ["a", "b", "c", "d", "e", "f"];
  const jobs = [];
  for (const [code, label] of labels.entries()) {
    jobs.push(await box.job(label, { code }));
    await jobs[code]?.prints(code < 2 ? "out-" : "Waiting for a free slot: 2 of 2 running");
  }
  for (const [code, job] of jobs.entries()) {
    await jobs[code + 1]?.running();
    expect(box.started()).toEqual(labels.slice(0, code + 2));
    expect(await box.status()).toMatchObject({ running: Math.min(2, 6 - code), waiting: Math.max(0, 4 - code) });
    const result = await job.release();
    expect(result).toMatchObject({ code, stdout: `out-${labels[code]}\n` });
    expect(result.stderr.split("\n").length - 1).toBe(code < 2 ? 0 : 1);
  }
  expect((await box.turns()).map((turn) => turn.outcome)).toEqual(["completed", ...Array(5).fill("failed")]);
});

test("arguments, input and the turn's id reach the command untouched", async ({ box }) => {
  await box.serve("--max-running", "1");
  const script = 'cat; printf "%s|" "$@" "$TURNGATE_TURN_ID" "$TURNGATE_DATA_DIR"';
  const args = [
    "run",
    "--data-dir",
    "data",
    "/bin/sh",
    "-c",
    script,
    "sh",
    "$HOME *",
    "--help",
    "--",
    "x".repeat(2000),
  ];
  const run = box.start(args, { TURNGATE_DATA_DIR: undefined });
  run.child.stdin.end("input|");
  const result = await run.done;
  const [turn] = await box.turns();
  expect(result).toMatchObject({
    code: 0,
    stderr: "",
    stdout: `input|$HOME *|--help|--|${"x".repeat(2000)}|${turn?.id}|${box.dataDir}|`,
  });
  expect(turn).toMatchObject({
    profile: expect.stringMatching(/ in turngate-cli-/),
    label: expect.stringMatching(/^sh -c in turngate-cli-\w+$/),
  });
});

test.for([
  { flags: [], env: { TURNGATE_DATA_DIR: "data" } },
  { flags: ["--data-dir", "data"], env: { TURNGATE_URL: "another server", TURNGATE_TOKEN: "its-token" } },
])("an inner run finds the outer one's server from any folder: $env", async ({ flags, env }, { box }) => {
  await box.serve("--max-running", "1");
  const inner = ["sh", "-c", 'cd data && exec "$@"', "sh", process.execPath, CLI, "run", "echo", "inner"];
  expect(await box.start(["run", ...flags, ...inner], env).done).toMatchObject({ code: 0, stdout: "inner\n" });
});

test("flags describe the turn, and what has no effect is said once", async ({ box }) => {
  await box.serve();
  const flags = "--thread t --provider p --model m --pool a --pool b --memory 1.5M --wait-timeout 90".split(" ");
  const { stderr, code } = await box.cli("run", ...flags, "--", "true");
  expect(code).toBe(0);
  expect(stderr).toMatch(/^turngate: No control is on.*\nturngate: --memory has no effect without pacing.*\n$/);
  expect(await box.turns()).toMatchObject([
    { threadId: "t", provider: "p", model: "m", pools: ["a", "b"], memoryBytes: 1.5 * 2 ** 20, waitTimeoutMs: 90_000 },
  ]);
});

test("it ends as a shell would, and gives the slot back each time", async ({ box }) => {
  await box.serve("--max-running", "1");
  expect(await box.cli("run", "no-such-command")).toMatchObject({
    code: 127,
    stderr: expect.stringContaining("not found"),
  });
  expect(await box.cli("run", box.write("data.txt", ""))).toMatchObject({ code: 126 });
  expect(await box.cli("run", "sh", "-c", "kill -TERM $$")).toMatchObject({ signal: "SIGTERM" });
  expect(await box.cli("run", "sh", "-c", "kill -PIPE $$")).toMatchObject({ code: 141 });
  expect((await box.turns()).map((turn) => turn.outcome)).toEqual(Array(4).fill("failed"));
});

test("a wait that is interrupted, expires or is cancelled never runs its command", async ({ box }) => {
  await box.serve("--max-running", "1");
  const holder = await box.job("holder");
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    const job = await box.job(signal);
    job.signalGroup(signal);
    expect(await job.done).toMatchObject({ signal, stdout: "" });
    expect(await box.turn(signal)).toMatchObject({ outcome: "cancelled", attempt: 0 });
  }
  const late = await box.job("late", { flags: ["--wait-timeout", "200ms"] });
  expect(await late.done).toMatchObject({ code: 124, stdout: "" });
  const unwanted = await box.job("unwanted");
  expect((await box.cli("cancel", unwanted.id)).stdout).toContain("has ended (cancelled)");
  expect(await unwanted.done).toMatchObject({ code: 125, stdout: "" });
  await holder.release();
  expect(box.started()).toEqual(["holder"]);
});

test("a signal reaches the command once, whether sent to the wrapper or to its group", async ({ box }) => {
  await box.serve("--max-running", "1");
  const run = box.start(["run", process.execPath, "-e", LISTENER]);
  await run.prints("ready");
  const expected: string[] = [];
  const received = () => run.output.stdout.split("\n").slice(1, -1);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    run.child.kill(signal);
    expected.push(signal);
    await until(() => received().length >= expected.length);
    run.signalGroup(signal);
    expected.push(signal);
    await until(() => received().length >= expected.length);
  }
  run.child.kill("SIGUSR2");
  expect((await run.done).code).toBe(3);
  expect(received()).toEqual(expected);
});

// The options of script(1), which provides the terminal, differ elsewhere.
test.runIf(process.platform === "linux")(
  "on a terminal: a live line, then one signal for each Ctrl-C or kill",
  async ({ box }) => {
    await box.serve("--max-running", "1");
    const holder = await box.job("holder");
    const line = [process.execPath, CLI, "run", process.execPath, box.write("listener.cjs", LISTENER)]
      .map(shellWord)
      .join(" ");
    const terminal = box.spawn("script", ["-qec", `exec ${line}`, "/dev/null"], { TERM: "xterm" });
    await terminal.prints("\r\x1b[Kturngate: Waiting for a free slot");
    await holder.release();
    await terminal.prints("\r\x1b[Kready");
    const wrapper = Number(await until(() => /ready (\d+)\s/.exec(terminal.output.stdout)?.[1]));
    const interrupts = () => terminal.output.stdout.split("SIGINT").length - 1;
    process.kill(wrapper, "SIGINT");
    await until(() => interrupts() >= 1);
    terminal.child.stdin.write("\x03");
    await until(() => interrupts() >= 2);
    process.kill(wrapper, "SIGUSR2");
    expect((await terminal.done).code).toBe(3);
    expect(interrupts()).toBe(2);
  },
);

test("Ctrl-C ends a running command, and the next one starts", async ({ box }) => {
  await box.serve("--max-running", "1");
  const first = await box.job("first");
  const second = await box.job("second");
  await first.running();
  first.signalGroup("SIGINT");
  expect((await first.done).signal).toBe("SIGINT");
  expect(await box.turn("first")).toMatchObject({ state: "ended" });
  await second.running();
});

test("start-now passes the cap, cancel sends SIGTERM, and force-stop kills what ignores it", async ({ box }) => {
  await box.serve("--max-running", "1");
  const polite = await box.job("polite");
  const stubborn = box.start(["run", "--label", "stubborn", process.execPath, "-e", LISTENER]);
  const { id } = await box.turn("stubborn");
  expect((await box.cli("start-now", id)).stdout).toBe(`Turn ${id} is running.\n`);
  await stubborn.prints("ready");
  expect(await box.status()).toMatchObject({ running: 2 });

  const cancelled = await box.cli("cancel", polite.id, "unknown-id", id);
  expect(cancelled).toMatchObject({ code: 1, stderr: expect.stringContaining("unknown-id") });
  expect((await polite.done).signal).toBe("SIGTERM");
  expect(await box.turn("polite")).toMatchObject({ outcome: "cancelled" });
  await stubborn.prints("SIGTERM");
  expect(await box.status()).toMatchObject({ running: 1 });

  expect((await box.cli("force-stop", id)).code).toBe(0);
  expect((await stubborn.done).signal).toBe("SIGKILL");
  expect(await box.status()).toMatchObject({ running: 0 });
});

test("a run inside a run borrows its parent's slot, and a stale id is ignored", async ({ box }) => {
  await box.serve("--max-running", "1");
  const inner = [process.execPath, CLI, "run", "--label", "inner", "echo", "done"];
  expect(await box.cli("run", "--label", "outer", ...inner)).toMatchObject({ code: 0, stdout: "done\n" });
  const { id } = await box.turn("outer");
  expect(await box.turn("inner")).toMatchObject({ parentId: id, blocksParent: true });
  for (const stale of [id, "from-another-server"]) {
    expect(await box.start(["run", "true"], { TURNGATE_TURN_ID: stale }).done).toMatchObject({ code: 0, stderr: "" });
  }
});
