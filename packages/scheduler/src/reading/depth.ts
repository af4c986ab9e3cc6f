import type { WaitReason } from "@turngate/contracts";
import { type ProviderRoute, routeOf } from "../live-turn.ts";
import type { State } from "../state.ts";
import { laneShortage } from "./explain.ts";

/** Waiting turns that are alike. Several groups may share all but their count. */
export interface Depth extends ProviderRoute {
  reason: WaitReason;
  isRequest: boolean;
  count: number;
}

/** It looks at each lane once, and at no turn behind a lane's head. */
export function depthsOf(state: State): Depth[] {
  const depths = Array.from(state.ownDepths.values(), (depth) => ({ ...depth }));
  for (const lane of state.line.lanes.values()) {
    const { isRequest, resuming } = lane.head;
    if (resuming) continue;
    const { provider, model } = routeOf(lane.head);
    depths.push({ reason: laneShortage(state, lane).reason, provider, model, isRequest, count: lane.turns.size });
  }
  return depths;
}
