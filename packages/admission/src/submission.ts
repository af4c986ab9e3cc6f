import { createHash } from "node:crypto";
import { isJsonObject, newId, type StoredSpec, TurngateError, type TurnSpec } from "@turngate/contracts";

export interface Prepared {
  id: string;
  spec: StoredSpec;
  payloadJson: string | undefined;
}

/** Values that mean the same as leaving the field out. */
const DEFAULTS: Record<string, unknown> = {
  kind: "turn",
  blocksParent: false,
  ifLost: "end",
  held: false,
  preparing: false,
  startNow: false,
  pools: [],
};

function sortedKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Parts a submit into what the scheduler keeps and what only the store does. Nothing of the caller's is kept. */
export function prepare({ id = newId(), payload, ...rest }: TurnSpec): Prepared {
  const spec: StoredSpec = rest;
  if (spec.pools !== undefined) spec.pools = [...spec.pools];
  if (payload === undefined) return { id, spec, payloadJson: undefined };
  spec.payloadDigest = createHash("sha256")
    .update(JSON.stringify(payload, sortedKeys))
    .digest("base64url")
    .slice(0, 22);
  return { id, spec, payloadJson: JSON.stringify(payload) };
}

/** Refuses a repeated id unless it comes with the content that it first came with. */
export function checkSameContent(id: string, first: StoredSpec, again: StoredSpec): void {
  for (const name of Object.keys({ ...first, ...again }) as (keyof StoredSpec)[]) {
    const [was, is] = [first, again].map((spec) => JSON.stringify(spec[name] ?? DEFAULTS[name]));
    if (was === is) continue;
    const field = name === "payloadDigest" ? "payload" : name;
    const message = `${field}: turn ${id} was submitted before with another ${field}; repeat it unchanged, or use a new id`;
    throw new TurngateError("id_conflict", message, { field });
  }
}
