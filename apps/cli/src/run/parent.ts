import { TurngateError, type TurnSpec } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";

/** Whether a submit was refused because its parent is no longer running. */
export function isParentGone(error: unknown): boolean {
  if (!(error instanceof TurngateError) || error.field !== "parentId") return false;
  return error.code === "wrong_state" || error.code === "not_found";
}

/**
 * A run inside a run is a blocking child, or at a full cap it would wait for its own parent's slot.
 * An inherited id may outlive its turn, or belong to another server: then the run stands alone.
 */
export async function parentOf(
  gate: Gate,
  id: string | undefined,
): Promise<Pick<TurnSpec, "parentId" | "blocksParent">> {
  if (!id) return {};
  try {
    const { state } = await gate.get(id);
    return state === "running" || state === "suspended" ? { parentId: id, blocksParent: true } : {};
  } catch (error) {
    if (error instanceof TurngateError && (error.code === "not_found" || error.code === "invalid_request")) return {};
    throw error;
  }
}
