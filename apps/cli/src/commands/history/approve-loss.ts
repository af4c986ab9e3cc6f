import { describeLoss, type HistoryLoss, TurngateError } from "@turngate/contracts";
import { ask, canAsk } from "../../terminal/ask.ts";

export const YES_FLAG = { yes: { help: "Do not ask before a setting deletes history" } } as const;

/** Resolves if the change deletes no history, or the person at the terminal agrees to it. */
export async function approveLoss(loss: HistoryLoss): Promise<void> {
  const warning = describeLoss(loss);
  if (warning === undefined) return;
  if (!canAsk()) throw new TurngateError("invalid_request", `${warning} Add --yes to go ahead.`);
  if (!(await ask(`${warning}\nDelete them? [y/N] `)))
    throw new TurngateError("invalid_request", "Nothing was changed.");
}
