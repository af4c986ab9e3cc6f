import { labelOf } from "@turngate/contracts";
import type { LiveTurn } from "./model.ts";

/** What a message calls a turn. */
export const nameOf = (turn: LiveTurn): string => labelOf(turn) ?? `${turn.kind} ${turn.id}`;
