import { isJsonObject, type WaitingOn } from "@turngate/contracts";
import { eitherSignal } from "../abort.ts";
import { checkObservers, invalid } from "../options.ts";
import type { RequestOptions, RunOptions, Work } from "../work-types.ts";
import type { GateContext, HeldTurn } from "./held-turn.ts";

/** The kinds that take no host slot, and that a turn runs without giving up its own. */
type Slotless = "request" | "tool";

/** For each turn, what its waiting requests, tools and batch items wait on. */
const waits = new WeakMap<HeldTurn, Map<object, WaitingOn>>();

/** The options of the run that makes this request or tool. */
export function asKind(kind: Slotless, options: RequestOptions, work: unknown): RunOptions {
  if (!isJsonObject(options as unknown)) {
    throw invalid("options", `must be an object: call ${kind}({ ${kind === "tool" ? "profile" : "provider"} }, work)`);
  }
  if (typeof work !== "function") throw invalid("work", `must be a function: call ${kind}(options, work)`);
  if (((options as RunOptions).kind ?? kind) !== kind) throw invalid("kind", `is set by ${kind}: leave it out`);
  checkObservers(options);
  return Object.assign({}, options, { kind });
}

/** A turn's listener hears `null` only when the last of its requests, tools and batch items has stopped waiting. */
export function alsoToParent(parent: HeldTurn, own: RunOptions["onWait"]): RunOptions["onWait"] {
  const { onWait } = parent.observers;
  if (onWait === undefined || onWait === own) return own;
  const open = waits.get(parent) ?? new Map<object, WaitingOn>();
  waits.set(parent, open);
  const key = {};
  return (waitingOn) => {
    try {
      own?.(waitingOn);
    } finally {
      if (waitingOn !== null) {
        open.set(key, waitingOn);
        onWait(waitingOn);
      } else if (open.delete(key)) onWait(open.values().next().value ?? null);
    }
  };
}

/** Runs a request or a tool on behalf of a started turn. */
export async function runUnder<Result>(
  context: GateContext,
  parent: HeldTurn,
  kind: Slotless,
  options: RequestOptions,
  work: Work<Result>,
): Promise<Result> {
  const spec = asKind(kind, options, work);
  for (const field of ["parentId", "blocksParent"] as const) {
    if (spec[field] !== undefined) throw invalid(field, `cannot be given to a turn's ${kind}: leave it out`);
  }
  const { signal, release } = eitherSignal(parent.signal, spec.signal);
  try {
    return await context.run({ ...spec, parentId: parent.id, signal, onWait: alsoToParent(parent, spec.onWait) }, work);
  } finally {
    release();
  }
}
