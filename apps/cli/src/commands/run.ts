import { messageOf } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { endAs, TIMED_OUT } from "../run/ending.ts";
import { RUN_FLAGS, specOf } from "../run/flags.ts";
import { join } from "../run/join.ts";
import { IDLE_UNSEEN, placeOf } from "../run/place.ts";
import { gatedByPrompt, runWithoutTurn } from "../run/wired-agent.ts";
import { wrap } from "../run/wrap.ts";
import { say } from "../terminal/output.ts";

export const command = defineCommand(
  {
    name: "run",
    usage: ["[OPTIONS] [--] COMMAND [ARGUMENT...]"],
    description: `Waits for a turn, then runs the command with no shell, passing on its streams and signals.
Exits as the command did, or with 124 (a timeout passed), 125 (turngate failed, or the waiting
turn was cancelled), 126 (the command cannot be run) or 127 (it was not found). A command that
the guard ends for lack of memory ends as by SIGKILL, which a shell shows as 137.`,
    flags: RUN_FLAGS,
    operands: "rest",
  },
  async (flags, [file, ...args]) => {
    if (!file) throw new UsageError("Name a command to run, as in: turngate run -- my-agent --its-flag");
    const own = specOf(flags, [file, ...args]);
    const agent = gatedByPrompt(file, args);
    if (agent !== undefined) return endAs(await runWithoutTurn(agent, file, args));
    const dataDir = flags["data-dir"];
    const { env, onServersHost } = placeOf(dataDir);
    const { gate, spec, notices, turnEnv, awayMs } = await join(own, dataDir).catch((error) => {
      if (!hasCode(error, "expired")) throw error;
      say(messageOf(error));
      return endAs(TIMED_OUT);
    });
    if (spec.waitTimeoutMs !== undefined) spec.waitTimeoutMs = Math.max(0, spec.waitTimeoutMs - awayMs);
    for (const notice of notices.certain) say(notice);
    if (spec.idleTimeoutMs !== undefined && !onServersHost) say(IDLE_UNSEEN);
    return endAs(await wrap(gate, { file, args, env, turnEnv, spec, onServersHost, noticesOf: notices.ofTurn }));
  },
);
