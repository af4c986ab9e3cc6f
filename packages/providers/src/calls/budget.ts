import { TurngateError, type WaitingOn } from "@turngate/contracts";

/** For a call's `onWait`. No caller would wait for a budget's reset, so the call gives up its place and is refused. */
export function refuseIfBudgetIsSpent(waitingOn: WaitingOn | null): void {
  if (waitingOn?.reason === "budget") throw new TurngateError("budget_exceeded", waitingOn.message);
}
