import type { WaitingOn } from "@turngate/contracts";

/** An estimate is worked out afresh at each read, and so wobbles without being news. */
const ESTIMATE_WOBBLE_MS = 1000;

function sameEstimate(a: string | null, b: string | null): boolean {
  return a === null || b === null ? a === b : Math.abs(Date.parse(a) - Date.parse(b)) < ESTIMATE_WOBBLE_MS;
}

function sameWait(a: WaitingOn, b: WaitingOn): boolean {
  return (
    a.reason === b.reason &&
    a.message === b.message &&
    a.position === b.position &&
    a.blockedBy.join() === b.blockedBy.join() &&
    sameEstimate(a.estimatedStartAt, b.estimatedStartAt)
  );
}

/** Passes on only what differs from the last thing passed on. */
export function reportChanges(onWait: (waitingOn: WaitingOn | null) => void): (waitingOn: WaitingOn | null) => void {
  let last: WaitingOn | null | undefined;
  return (waitingOn) => {
    if (waitingOn === last || (waitingOn && last && sameWait(waitingOn, last))) return;
    last = waitingOn;
    onWait(waitingOn);
  };
}
