import { DEFAULT_LEASE_MS, type StoredSpec, type TurnRecord } from "@turngate/contracts";
import { fieldError } from "../state/errors.ts";

/** A spec with every default spelled out, so that two which mean the same are equal. */
function spelledOut(spec: StoredSpec, ticketHost: string | undefined): StoredSpec {
  return {
    kind: "turn",
    priority: spec.parentId === undefined ? "normal" : undefined,
    blocksParent: false,
    ifLost: "end",
    held: false,
    isCommand: false,
    preparing: false,
    startNow: false,
    estimatedTokens: 0,
    leaseMs: DEFAULT_LEASE_MS,
    host: ticketHost,
    ...spec,
    // A repeat may come from other work, and after a restart names another process.
    callerId: undefined,
    pid: undefined,
    pools: spec.pools?.toSorted() ?? [],
    profile: spec.profile ?? spec.provider,
  };
}

/** Refuses a repeated id unless it means what it first meant. */
export function checkSameContent({ id, spec, progress }: TurnRecord, repeated: StoredSpec): void {
  const ticketHost = spec.worker === undefined ? progress.host : undefined;
  const [first, again] = [spelledOut(spec, ticketHost), spelledOut(repeated, ticketHost)];
  for (const name of Object.keys({ ...spec, ...repeated }) as (keyof StoredSpec)[]) {
    if (JSON.stringify(first[name]) === JSON.stringify(again[name])) continue;
    const field = name === "payloadDigest" ? "payload" : name;
    const problem = `turn ${id} was submitted before with another ${field}; repeat it unchanged, or use a new id`;
    throw fieldError("id_conflict", field, problem);
  }
}
