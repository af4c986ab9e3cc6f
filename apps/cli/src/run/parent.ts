import { type Owner, type Transport, TurngateError, type TurnSpec } from "@turngate/contracts";
import { createRemoteGate, type Gate, hasCode, sendDirectly } from "@turngate/gate";
import { withTransport } from "../connection.ts";

/** Whether a submit was refused because its parent is no longer running. */
function isParentGone(error: unknown): boolean {
  return error instanceof TurngateError && error.field === "parentId" && hasCode(error, "wrong_state", "not_found");
}

/** This sits below the gate, since a batch would count the refusal as a failure of its item. */
function resubmitting(transport: Transport): Transport {
  // The gate repeats a submit through an outage, and the repeat must match whichever form may have landed.
  const orphans = new WeakSet<object>();
  const call: Transport["call"] = async (name, input, options) => {
    if (name !== "submit") return transport.call(name, input, options);
    if (orphans.has(input))
      return transport.call(name, { ...input, parentId: undefined, blocksParent: undefined }, options);
    try {
      return await transport.call(name, input, options);
    } catch (error) {
      if (!isParentGone(error)) throw error;
      orphans.add(input);
      return call(name, input, options);
    }
  };
  return { call, stream: (name, input, signal) => transport.stream(name, input, signal) };
}

/** A gate on which a turn whose parent has ended by the time of its submit stands alone. */
export function connectAsChild(dataDir: string | undefined): Promise<Gate> {
  return createRemoteGate({ dataDir }, sendDirectly, resubmitting);
}

/** An inherited id may be another server's, or no id at all. */
function unlessUnknown(error: unknown): undefined {
  if (!hasCode(error, "not_found", "invalid_request")) throw error;
  return undefined;
}

/**
 * A run beneath started work belongs to that work, or at a full cap it would wait for a slot that is waiting for it.
 * Beneath a run that has ended it stands alone, though still with that turn's priority and tenant, if they are known.
 */
export async function parentOf(
  gate: Gate,
  dataDir: string | undefined,
  own: TurnSpec,
): Promise<Pick<TurnSpec, "parentId" | "blocksParent" | "callerId" | "priority" | "tenant">> {
  const turnId = process.env.TURNGATE_TURN_ID || undefined;
  const ask = (transport: Transport): Promise<Owner> => transport.call("owner", { pid: process.pid, turnId });
  const owner = await withTransport({ "data-dir": dataDir }, ask).catch(unlessUnknown);
  const parentId = (own.kind === "tool" ? owner?.parentOfTool : owner?.parentOfTurn) ?? undefined;
  const outerId = parentId ?? turnId;
  const outer = outerId === undefined ? undefined : await gate.get(outerId).catch(unlessUnknown);
  if (outer === undefined) return {};
  const share = { priority: own.priority ?? outer.priority, tenant: own.tenant ?? outer.tenant ?? undefined };
  if (parentId === undefined || own.kind === "tool") return { ...share, parentId };
  // Its own tools are then known to be inside the tool around it, wherever the server is.
  const callerId = owner?.parentOfTool === parentId ? undefined : (owner?.parentOfTool ?? undefined);
  return { ...share, parentId, blocksParent: true, callerId };
}
