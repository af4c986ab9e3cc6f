import { createHash } from "node:crypto";
import { isJsonObject, newId, type StoredSpec, type TurnSpec } from "@turngate/contracts";

export interface Prepared {
  id: string;
  spec: StoredSpec;
  payloadJson: string | undefined;
}

function sortedKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export function digestOf(payload: unknown): string {
  return createHash("sha256").update(JSON.stringify(payload, sortedKeys)).digest("base64url").slice(0, 22);
}

/** Parts a decoded submit into what the scheduler keeps and what only the store does. */
export function prepare({ id = newId(), payload, traceparent: _, ...rest }: TurnSpec): Prepared {
  const spec: StoredSpec = rest;
  if (payload === undefined) return { id, spec, payloadJson: undefined };
  spec.payloadDigest = digestOf(payload);
  return { id, spec, payloadJson: JSON.stringify(payload) };
}
