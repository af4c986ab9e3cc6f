import type { TurnRecord } from "@turngate/contracts";

/** Null exactly while the turn is live: recovery and pruning both rely on it. */
export function endOf({ progress }: TurnRecord): number | null {
  return progress.state === "ended" ? (progress.endedWallMs ?? progress.submittedWallMs) : null;
}

/** UTF-8 cannot hold half of a surrogate pair, but a JSON escape can. */
export function escapeLoneSurrogates(json: string): string {
  return json.replace(/\p{Surrogate}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}
