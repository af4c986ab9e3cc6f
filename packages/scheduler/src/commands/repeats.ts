import { DEFAULT_LEASE_MS, labelOf, type StoredSpec, type TurnRecord } from "@turngate/contracts";
import { fieldError } from "../state/errors.ts";
import { routeOf } from "../state/quota-record.ts";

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

/** The spec that would make the turn as it is now, after its edits, backoffs and holds. */
function asEdited(record: TurnRecord): StoredSpec {
  const { spec, progress } = record;
  const { provider, model } = routeOf(record);
  const { priority = "normal", held = false, preparing = false, payloadDigest = spec.payloadDigest } = progress;
  return { ...spec, label: labelOf(record) ?? undefined, priority, provider, model, held, preparing, payloadDigest };
}

/** Refuses a repeated id unless each field means what it first meant, or what it has since been changed to. */
export function checkSameContent(record: TurnRecord, repeated: StoredSpec): void {
  const { id, spec, progress } = record;
  const ticketHost = spec.worker === undefined ? progress.host : undefined;
  const again = spelledOut(repeated, ticketHost);
  const known = [spec, asEdited(record)].map((each) => spelledOut(each, ticketHost));
  for (const name of Object.keys({ ...spec, ...repeated }) as (keyof StoredSpec)[]) {
    if (known.some((each) => JSON.stringify(each[name]) === JSON.stringify(again[name]))) continue;
    const field = name === "payloadDigest" ? "payload" : name;
    const problem = `turn ${id} was submitted before with another ${field}; repeat it as it was or is, update it, or use a new id`;
    throw fieldError("id_conflict", field, problem);
  }
}
