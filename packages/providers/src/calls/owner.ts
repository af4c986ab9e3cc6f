import { hasCode, type Transport, TurngateError, type TurnSpec } from "@turngate/contracts";

/** Whose a call is. */
export type Owner = Pick<TurnSpec, "parentId" | "callerId" | "threadId" | "tenant" | "priority">;

/**
 * A process may outlive the turn that started it, and is still its tenant's. And an estimate may be above that
 * tenant's whole bucket. Only these two failures give another owner to try; any other is thrown.
 */
export async function ownerAfter(
  transport: Pick<Transport, "call">,
  cause: unknown,
  { parentId, threadId, tenant }: Owner,
): Promise<Owner> {
  if (parentId === undefined || !(cause instanceof TurngateError)) throw cause;
  const isGone = cause.field === "parentId" && hasCode(cause, "not_found", "wrong_state", "invalid_request");
  const isTooLarge = cause.field === "estimatedTokens" && cause.code === "impossible" && tenant === undefined;
  if (!isGone && !isTooLarge) throw cause;
  if (hasCode(cause, "not_found", "invalid_request")) return {};
  const turn = await transport.call("get", { id: parentId });
  // Work that goes on after its turn has failed for its tokens must not get more that way.
  if (turn.endReason?.code === "budget_exceeded") throw new TurngateError("budget_exceeded", turn.endReason.message);
  if (!isGone && turn.tenant === null) throw cause;
  return {
    parentId: isGone ? undefined : parentId,
    threadId,
    tenant: turn.tenant ?? undefined,
    priority: turn.priority,
  };
}
