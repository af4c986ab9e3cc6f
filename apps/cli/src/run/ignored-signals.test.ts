import { expect } from "vitest";
import { shellWord } from "../terminal/text.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

const JOB = ["sh", "-c", 'echo "up $$"; until [ -e go ]; do sleep 0.05; done; echo survived'];
const turngate = (...args) => [process.execPath, CLI, ...args].map(shellWord).join(" ");

test.for([
  ["nohup, from bash", "SIGHUP", (line) => ["bash", `nohup ${line}`]],
  ["nohup around a script", "SIGHUP", (line) => ["sh", `exec nohup sh -c ${shellWord(`${line}; exit`)}`]],
  ["GNU nohup's standard input", "SIGHUP", (line) => ["sh", `exec nohup ${line} 0>/dev/null`]],
  ["a script's trap", "SIGINT", (line) => ["sh", `trap '' INT; ${line}; exit`]],
])("case 117: a signal stays ignored under %s, waiting or running", async ([, signal, wrap], { box }) => {
  await box.serve("--max-running", "1");
  const holder = await box.job("holder");
  await holder.running();
  const jobs = [["run"], ["batch", box.write("list", "one\n")]].map(([name, ...rest]) => {
    const [shell, script] = wrap(turngate(name, ...rest, "--label", name, "--", ...JOB));
    return box.spawn(shell, ["-c", script]);
  });
  const turns = [await box.turn("run"), await box.turn("batch")];
  for (const job of jobs) job.signalGroup(signal);
  for (const { id } of turns) await box.cli("start-now", id);
  for (const job of jobs) {
    const pid = await until(() => /up (\d+)\n/.exec(job.output.stdout)?.[1]);
    job.signalGroup(signal);
    process.kill(Number(pid), signal);
  }
  box.write("go", "");
  for (const job of jobs)
    expect(await job.done).toMatchObject({ code: 0, stdout: expect.stringContaining("survived") });
});
