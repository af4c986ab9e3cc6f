import { createHash } from "node:crypto";
import { isJsonObject, newId, type StoredSpec, TurngateError, type TurnSpec, without } from "@turngate/contracts";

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

const NOT_IN_SPEC = ["id", "payload"] as const;

function sortedKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Parts a decoded submit into what the scheduler keeps and what only the store does. */
export function prepare(input: TurnSpec): Prepared {
  const { id = newId(), payload } = input;
  const spec: StoredSpec = without(input, NOT_IN_SPEC);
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
