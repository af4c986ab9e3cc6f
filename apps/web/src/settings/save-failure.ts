// The server names settings by their paths. The page names them by their labels, beside the field at fault.
import { messageOf, TurngateError } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import { capitalised } from "../turns/names.tsx";

export interface SaveFailure {
  /** The path at fault. */
  path: string | undefined;
  message: string;
  /** Two values are in the wrong order: that of `path` must be at most, or at least, its partner's. */
  order?: { bound: "most" | "least"; value: string; partnerValue: string };
}

const OUT_OF_ORDER = /^must be at (most|least) \w+ \((.+)\); got (.+)$/;

const REWORDED: [complaint: RegExp, words: string][] = [
  [/^is missing/, "Fill this in too, or leave both empty."],
  [/^needs prices/, "A budget in cost needs prices. Give the provider an input price or an output price."],
  [/^has the name .*, but a name must be (.*)/, "A name must be $1."],
  [/^may have at most (\d+) entries.*/, "At most $1 can be listed. Remove some first."],
];

function sentenceOf(complaint: string): string {
  for (const [shape, words] of REWORDED) {
    const found = shape.exec(complaint);
    if (found) return words.replace("$1", () => found[1] ?? "");
  }
  return complaint.startsWith("must ") ? `${capitalised(complaint)}.` : `It ${complaint}.`;
}

export function saveFailureOf(cause: unknown): SaveFailure {
  if (hasCode(cause, "unreachable")) {
    return { path: undefined, message: "The server did not answer, so this may or may not be saved." };
  }
  const message = messageOf(cause);
  const path = cause instanceof TurngateError ? cause.field : undefined;
  if (path === undefined || !message.startsWith(`${path} `)) return { path: undefined, message };
  const complaint = message.slice(path.length + 1);
  const [, bound, partnerValue = "", value = ""] = OUT_OF_ORDER.exec(complaint) ?? [];
  const order = bound === undefined ? undefined : { bound: bound as "most" | "least", value, partnerValue };
  return { path, message: sentenceOf(complaint), order };
}

interface PairedField<Key> {
  key: Key;
  label: string;
  isEdited: boolean;
}

/** Of two fields that are out of order, the one at fault is the one that the operator changed. */
export function faultOfPair<Key>(
  { bound, value, partnerValue }: NonNullable<SaveFailure["order"]>,
  refused: PairedField<Key>,
  partner: PairedField<Key>,
): [field: Key, message: string] {
  if (refused.isEdited || !partner.isEdited) {
    return [refused.key, `Must be at ${bound} ${partnerValue}, the value of “${partner.label}”.`];
  }
  return [partner.key, `Must be at ${bound === "most" ? "least" : "most"} ${value}, the value of “${refused.label}”.`];
}
