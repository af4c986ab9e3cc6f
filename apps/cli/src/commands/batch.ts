import { BOUNDS, messageOf } from "@turngate/contracts";
import { type BatchResult, hasCode } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { commandFor, JobFailure, Jobs, labelFor } from "../batch/jobs.ts";
import { countList, type Line, readList } from "../batch/list.ts";
import { Progress, type Verdict } from "../batch/progress.ts";
import { parseInteger } from "../quantities.ts";
import { endAs, TIMED_OUT } from "../run/ending.ts";
import { RUN_FLAGS, specOf } from "../run/flags.ts";
import { onSignals } from "../run/ignored-signals.ts";
import { join } from "../run/join.ts";
import { IDLE_UNSEEN, placeOf } from "../run/place.ts";
import { say } from "../terminal/output.ts";
import { cut, toJson } from "../terminal/text.ts";

const FLAGS = {
  concurrency: { short: "j", value: "N", help: "Run at most N jobs at once, whatever the server would allow" },
  "fail-fast": { help: "After a failure, start no more jobs" },
  json: { help: "Print a line of JSON for each result, and send the jobs' output to standard error" },
  verbatim: { help: "Take every line as it is: keep spaces, bullets, blank lines and lines that begin with #" },
  ...RUN_FLAGS,
} as const;

const STOPPING_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function verdictOf(result: BatchResult<Line, void>, interrupted: boolean): Verdict {
  if (result.status === "fulfilled") return "succeeded";
  return interrupted || hasCode(result.reason, "cancelled") ? "cancelled" : "failed";
}

function recordOf(result: BatchResult<Line, void>, status: Verdict): Record<string, unknown> {
  const reason: unknown = result.status === "rejected" ? result.reason : undefined;
  const failure = reason instanceof JobFailure ? reason.ending : hasCode(reason, "out_of_memory") ? "SIGKILL" : null;
  const ending = result.status === "fulfilled" ? 0 : failure;
  return {
    line: result.input.number,
    input: result.input.text,
    status,
    exitCode: typeof ending === "number" ? ending : null,
    signal: typeof ending === "string" ? ending : null,
    error: reason === undefined ? null : messageOf(reason),
  };
}

export const command = defineCommand(
  {
    name: "batch",
    usage: ["[OPTIONS] FILE -- COMMAND [ARGUMENT...]"],
    description: `Runs the command once for each line of FILE (- is standard input), each in a turn of its own.
{} in an argument becomes the line; with no {}, the line is the last argument. No shell is used.
{} in --label becomes the line too. Blank lines and lines that begin with # are
skipped, and a Markdown bullet is taken off. Exits with 0 only if every job succeeded,
and with 124 if --timeout or --idle-timeout stopped one.`,
    flags: FLAGS,
    operands: "file, then rest",
  },
  async (flags, [path, ...template]) => {
    if (!path || !template[0]) {
      throw new UsageError("Name a list and a command, as in: turngate batch tasks.txt -- my-agent --task {}");
    }
    const concurrency =
      flags.concurrency === undefined
        ? undefined
        : parseInteger(flags.concurrency, "--concurrency", 1, BOUNDS.childrenPerTurn);
    const own = specOf(flags, template);
    const verbatim = flags.verbatim === true;
    const total = await countList(path, verbatim);
    const place = placeOf(flags["data-dir"]);
    const { gate, spec: common, notices, turnEnv } = await join(own, flags["data-dir"]);
    if (concurrency === undefined || flags.memory || flags.cpu) {
      for (const notice of notices.certain) say(notice);
    }
    if (common.idleTimeoutMs !== undefined && !place.onServersHost) say(IDLE_UNSEEN);

    const progress = new Progress(total);
    const jobs = new Jobs({ ...place, gate, turnEnv, stdout: flags.json ? 2 : 1, progress });
    const leaving = new AbortController();
    let interruption: NodeJS.Signals | undefined;
    const interrupt = (signal: NodeJS.Signals): void => {
      if (interruption !== undefined) {
        jobs.signal("SIGKILL");
        endAs(interruption);
      }
      interruption = signal;
      leaving.abort(new Error("interrupted"));
      jobs.signal(signal);
      if (progress.running > 0) progress.note("Waiting for the running jobs to stop. Interrupt again to kill them.");
    };
    onSignals(STOPPING_SIGNALS, interrupt);
    // A reader that has left ends the batch, and must not leave its jobs behind.
    process.stdout.on("error", () => interruption ?? interrupt("SIGTERM"));

    let connected = true;
    let fault: unknown;
    let hasTimedOut = false;
    const atWork = new Set<Promise<void>>();
    await gate
      .batch<Line, void>(
        readList(path, verbatim),
        {
          ...common,
          concurrency,
          stopOnError: flags["fail-fast"],
          collect: false,
          signal: leaving.signal,
          spec: (line) => ({
            label: flags.label === undefined ? `${own.label}, line ${line.number}` : labelFor(flags.label, line.text),
          }),
          onWait: (waitingOn, _line, index) => progress.waiting(index, waitingOn),
          onConnection: (now) => {
            if (now !== connected) progress.note(now ? "The server is back." : "Lost the server. Trying again.");
            connected = now;
          },
          onResult: async (result) => {
            const verdict = verdictOf(result, interruption !== undefined);
            hasTimedOut ||= result.status === "rejected" && hasCode(result.reason, "timed_out");
            const why = verdict === "failed" && result.status === "rejected" ? ` (${messageOf(result.reason)})` : "";
            const line = `line ${result.input.number} ${verdict}${why}: ${cut(result.input.text, 200)}`;
            progress.result(verdict, flags.json ? undefined : line);
            if (!flags.json) return;
            const json = `${toJson(recordOf(result, verdict))}\n`;
            if (progress.covers(1)) progress.output(json);
            else await new Promise((resolve) => process.stdout.write(json, resolve));
          },
        },
        ({ text }, turn) => {
          progress.running++;
          const job = jobs.run(commandFor(template, text), turn).finally(() => {
            progress.running--;
            atWork.delete(job);
          });
          atWork.add(job);
          return job;
        },
      )
      .catch((error) => (fault = error));
    // Past its grace, a turn ends without its job, which is being killed, perhaps by this process alone.
    await Promise.allSettled(atWork);
    progress.finish();
    if (interruption !== undefined) endAs(interruption);
    if (fault !== undefined) say(messageOf(fault));
    if (fault instanceof UsageError) endAs(2);
    if (hasTimedOut) endAs(TIMED_OUT);
    // Standard input may still be open, and would keep the process alive.
    return endAs(fault === undefined && progress.counts.failed + progress.counts.cancelled === 0 ? 0 : 1);
  },
);
