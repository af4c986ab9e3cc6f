import { isQueued, type Outcome, type Turn } from "@turngate/contracts";
import type { ReactNode } from "react";
import { capitalised } from "./names.tsx";

const OUTCOME_STYLES: Record<Outcome, string> = {
  completed: "ok",
  failed: "danger",
  cancelled: "",
  expired: "warn",
  lost: "danger",
};

function stateOf(turn: Turn): [style: string, text: string] {
  if (turn.outcome !== null) return [OUTCOME_STYLES[turn.outcome], capitalised(turn.outcome)];
  if (isQueued(turn)) return ["warn", "Queued"];
  if (turn.stop !== null) return ["danger", "Stopping"];
  if (turn.paused) return ["warn", "Paused"];
  return turn.state === "running" ? ["ok running", "Running"] : ["accent", "Suspended"];
}

export function StateBadge({ turn }: { turn: Turn }): ReactNode {
  const [style, text] = stateOf(turn);
  return <span className={`state badge ${style}`}>{text}</span>;
}
