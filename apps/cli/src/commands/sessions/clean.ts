import { counted, formatBytes, type LeftBehind, leftBehindOn, totalBytesOf } from "@turngate/contracts";
import { defineCommand, UsageError } from "../../arguments.ts";
import { CONNECTION_FLAGS, withGate } from "../../connection.ts";
import { leftoverSection } from "../../status/leftovers.ts";
import { ask, canAsk } from "../../terminal/ask.ts";
import { print, say } from "../../terminal/output.ts";

const summed = (left: readonly LeftBehind[]): string =>
  `${counted(left.length, "leftover")} (${formatBytes(totalBytesOf(left))})`;

export const command = defineCommand(
  {
    name: "clean",
    usage: ["[OPTIONS]"],
    description: `Lists the processes that dead sessions and ended turns have left, asks, and kills them with all that they started.
It touches nothing of a session that is alive.`,
    flags: { yes: { short: "y", help: "Do not ask" }, ...CONNECTION_FLAGS },
    operands: "none",
  },
  (flags) =>
    withGate(flags, async (gate) => {
      const { hosts } = await gate.status({ fresh: true });
      const listed = hosts.flatMap(leftBehindOn);
      if (listed.length === 0) {
        print("Nothing is left behind.");
        return 0;
      }
      print(leftoverSection(hosts).slice(1).join("\n"));
      if (!flags.yes && !canAsk())
        throw new UsageError("Nothing was ended, since there is no terminal to ask on. Add --yes to go ahead.");
      if (!flags.yes && !(await ask(`End ${summed(listed)}? [y/N] `))) {
        say("Nothing was ended.");
        return 1;
      }
      // While the question stood, a listed process may have ended and another leftover taken its pid.
      const seen = new Set(listed.map(({ pid, leftBy }) => `${pid} ${leftBy}`));
      const ended: LeftBehind[] = [];
      for (const host of flags.yes ? hosts : (await gate.status({ fresh: true })).hosts) {
        const left = leftBehindOn(host).filter(({ pid, leftBy }) => seen.has(`${pid} ${leftBy}`));
        if (left.length === 0) continue;
        const pids = await gate.clean({ host: host.name, pids: left.map(({ pid }) => pid) });
        ended.push(...left.filter(({ pid }) => pids.includes(pid)));
      }
      const gone = listed.length - ended.length;
      print(`Ended ${summed(ended)}.${gone > 0 ? ` ${gone} had ended already.` : ""}`);
      return 0;
    }),
);
