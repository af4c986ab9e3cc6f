import { expect } from "vitest";
import { shellWord } from "../terminal/text.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

test("each line is a job's argument, as text, and a failure does not stop the rest", async ({ box }) => {
  await box.serve("--max-running", "2");
  box.write("list", "\ufeff$& $(id)\r\n\r\n# note\r\nbad\r\nlast\r\n");
  const script = 'cat; echo "$1"; [ "$1" != "<bad>" ]';
  const result = await box.cli("batch", "list", "-j", "1", "--", "sh", "-c", script, "sh", "<{}>");
  expect(result).toMatchObject({ code: 1, stdout: "<$& $(id)>\n<bad>\n<last>\n" });
  expect(result.stderr).toMatch(/line 4 failed \(exit code 1\): bad\n.*last\n.*2 succeeded, 1 failed/);
  expect((await box.turns())[0]).toMatchObject({
    profile: expect.stringMatching(/ in turngate-cli-/),
    memoryBytes: null,
  });
});

test("standard input is streamed, and --fail-fast does not wait for its end", async ({ box }) => {
  await box.serve("--max-running", "1");
  const batch = box.start(["batch", "-", "--json", "--fail-fast", "--", "sh", "-c", "echo $TURNGATE_TURN_ID; exit $0"]);
  batch.child.stdin.write("0\n");
  await batch.prints('"succeeded"');
  batch.child.stdin.write("3\n");
  const { code, stdout, stderr } = await batch.done;
  expect(code).toBe(1);
  expect(JSON.parse(`[${stdout.trim().replace("\n", ",")}]`)).toMatchObject([
    { line: 1, input: "0", exitCode: 0 },
    { line: 2, status: "failed", exitCode: 3 },
  ]);
  expect(stderr).toContain((await box.turns())[0]?.id);
});

test("inside a run, jobs are blocking children", async ({ box }) => {
  await box.serve("--max-running", "1");
  box.write("list", "a\nb\nc\n");
  expect((await box.cli("run", "--", process.execPath, CLI, "batch", "list", "--", "echo")).code).toBe(0);
  const [parent, ...children] = await box.turns();
  expect(children.map((turn) => turn.parentId)).toEqual(Array(3).fill(parent?.id));
});

test("once the run around it has ended, jobs run on their own", async ({ box }) => {
  await box.serve("--max-running", "1");
  const outer = await box.job("outer");
  await outer.running();
  const batch = box.start(["batch", "-", "--fail-fast", "--", "echo"], { TURNGATE_TURN_ID: outer.id });
  batch.child.stdin.write("a\n");
  await batch.prints("line 1 succeeded");
  await outer.release();
  batch.child.stdin.end("b\nc\n");
  expect((await batch.done).stderr).toContain("3 succeeded, 0 failed");
  expect((await box.turns()).map((turn) => turn.parentId)).toEqual([null, outer.id, null, null]);
});

test("options end at the command's name, as under run", async ({ box }) => {
  await box.serve();
  box.write("list", "a\n");
  const result = await box.cli("batch", "list", "--label", "ours", "echo", "--label", "its", "--", "-j");
  expect(result).toMatchObject({ code: 0, stdout: "--label its -- -j a\n" });
  expect(await box.turns()).toMatchObject([{ label: "ours" }]);
});

test("a command that is one quoted word is explained, as under run", async ({ box }) => {
  await box.serve();
  box.write("list", "a\n");
  expect((await box.cli("batch", "list", "--", "echo {}")).stderr).toContain("command not found. No shell is used");
});

test("Ctrl-C stops the running job and cancels the waiting ones", async ({ box }) => {
  await box.serve("--max-running", "1");
  box.write("list", "60\n60\n60\n");
  const batch = box.start(["batch", "list", "--", "sh", "-c", "echo up; exec sleep $0"]);
  await batch.prints("up\n");
  await until(async () => (await box.status()).waiting === 2);
  batch.signalGroup("SIGINT");
  expect(await batch.done).toMatchObject({ signal: "SIGINT", stdout: "up\n" });
  expect((await box.turns()).map((turn) => turn.outcome)).toEqual(Array(3).fill("cancelled"));
});

test.runIf(process.platform === "linux")("a terminal shows a bar, and a cancel stops the job", async ({ box }) => {
  await box.serve("--max-running", "1");
  box.write("list", "60\n60\n");
  const line = [process.execPath, CLI, "batch", "list", "--", "sleep"].map(shellWord).join(" ");
  const terminal = box.spawn("script", ["-qec", `exec ${line}`, "/dev/null"], { TERM: "xterm" });
  await terminal.prints("] 0/2, 1 running, Waiting for a free slot");
  const running = await until(async () => (await box.turns()).find((turn) => turn.state === "running"));
  await box.cli("cancel", running.id);
  await terminal.prints("] 1/2, 1 running, 1 failed");
  terminal.child.stdin.write("\x03");
  expect((await terminal.done).stdout).toContain("0 succeeded, 1 failed, 1 cancelled");
});

test("a damaged list is refused before any job runs", async ({ box }) => {
  box.write("list", Buffer.from("a\né\n", "latin1"));
  const result = await box.cli("batch", "list", "--", "echo");
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("list, line 2") });
});

test("case 118: the items of a Markdown list are not taken for options", async ({ box }) => {
  await box.serve("--max-running", "1");
  box.write("tasks.md", "# Tasks\n\n- Fix the build\n  * [ ] Add a test\n\n---\n+ Ship - today\n");
  const agent = ["sh", "-c", 'case "$1" in -*) exit 2;; esac; echo "$1"', "agent", "{}"];
  const result = await box.cli("batch", "tasks.md", "-j", "1", "--label", "Task: {}", "--", ...agent);
  expect(result).toMatchObject({ code: 0, stdout: "Fix the build\nAdd a test\nShip - today\n" });
  expect((await box.turns())[0]?.label).toBe("Task: Fix the build");
  expect((await box.cli("batch", "tasks.md", "--verbatim", "--", ...agent)).code).toBe(1);
});
