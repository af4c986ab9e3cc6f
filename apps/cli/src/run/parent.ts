import { type Input, type Transport, TurngateError, type TurnSpec } from "@turngate/contracts";
import { createRemoteGate, type Gate } from "@turngate/gate";
import { send } from "../send.ts";

/** Whether a submit was refused because its parent is no longer running. */
function isParentGone(error: unknown): boolean {
  if (!(error instanceof TurngateError) || error.field !== "parentId") return false;
  return error.code === "wrong_state" || error.code === "not_found";
}

/** This sits below the gate, since a batch would count the refusal as a failure of its item. */
function outlivingParent(transport: Transport): Transport {
  // The gate repeats a submit through an outage, and the repeat must match whichever form may have landed.
  const orphans = new WeakSet<Input<"submit">>();
  const call: Transport["call"] = async (name, input, options) => {
    if (name !== "submit") return transport.call(name, input, options);
    const spec = input as Input<"submit">;
    if (!orphans.has(spec)) {
      try {
        return await transport.call(name, input, options);
      } catch (error) {
        if (!isParentGone(error)) throw error;
        orphans.add(spec);
      }
    }
    return transport.call(name, { ...input, parentId: undefined, blocksParent: undefined }, options);
  };
  return { call, stream: (name, input, signal) => transport.stream(name, input, signal) };
}

/** A gate on which a turn whose parent has ended by the time of its submit stands alone. */
export function connectAsChild(dataDir: string | undefined): Promise<Gate> {
  return createRemoteGate({ dataDir }, send, outlivingParent);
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
