import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { describeLoss, type HistoryLoss, TurngateError } from "@turngate/contracts";

export const YES_FLAG = { yes: { help: "Do not ask before a setting deletes history" } } as const;

/** Ctrl-C and Ctrl-D are a no. */
function ask(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    lines.once("close", () => resolve(false)).question(question, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => lines.close());
}

/** Resolves if the change deletes no history, or the person at the terminal agrees to it. */
export async function approveLoss(loss: HistoryLoss): Promise<void> {
  const warning = describeLoss(loss);
  if (warning === undefined) return;
  if (!isatty(0) || !isatty(2)) throw new TurngateError("invalid_request", `${warning} Add --yes to go ahead.`);
  if (!(await ask(`${warning}\nDelete them? [y/N] `)))
    throw new TurngateError("invalid_request", "Nothing was changed.");
}
