import { BOUNDS } from "../bounds.ts";
import type { TurnSpec } from "../turn.ts";
import { checkJson } from "./decoding/json.ts";
import { invalid, show } from "./decoding/refusals.ts";

/** The rules that span fields, and those of the payload. */
export function refineTurnSpec(spec: TurnSpec): void {
  for (const field of ["model", "account"] as const) {
    if (spec[field] !== undefined && spec.provider === undefined)
      throw invalid([field], "needs a provider: set provider too");
  }
  if (spec.blocksParent === true && spec.parentId === undefined) {
    throw invalid(["blocksParent"], "needs a parent: set parentId too");
  }
  if (spec.blocksParent === true && spec.kind === "tool") {
    throw invalid(["blocksParent"], "does not apply to a tool, whose parent keeps its slot: leave it out");
  }
  if (spec.pid !== undefined && (spec.kind ?? "turn") !== "turn") {
    throw invalid(["pid"], "applies only to a turn: leave it out, and register the process once it has started");
  }
  if (spec.ifLost !== undefined && spec.worker === undefined) {
    throw invalid(["ifLost"], "applies only to a worker's turn: set worker too, or leave it out");
  }
  if (spec.pools !== undefined) {
    const repeated = spec.pools.find((pool, index, pools) => pools.indexOf(pool) !== index);
    if (repeated !== undefined) throw invalid(["pools"], `names ${show(repeated)} twice: name each pool once`);
    // The caller may go on to change its own list.
    spec.pools = [...spec.pools];
  }
  checkPayload(spec.payload);
}

export function checkPayload(payload: unknown): void {
  if (payload !== undefined) checkJson(payload, ["payload"], BOUNDS.payloadBytes);
}
