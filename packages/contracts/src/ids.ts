const hex = (value: number, digits: number): string => (value | 0).toString(16).padStart(digits, "0");

/** Kept, since Node looks its module up again at each use of the global. */
let random: typeof crypto | undefined;
let last = { atMs: Number.NaN, prefix: "" };

/** A version 7 UUID. It begins with the time, so that new ids land together in the store's index. */
export function newId(): string {
  const atMs = Date.now();
  if (atMs !== last.atMs) last = { atMs, prefix: `${hex(atMs / 0x10000, 8)}-${hex(atMs % 0x10000, 4)}-7` };
  random ??= crypto;
  return last.prefix + random.randomUUID().slice(15);
}

const AGENT_ID = /^agent-[\da-f]{12}$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const LEAST_ENDING = 4;
const LONGEST_SHOWN = 32;

/** A form of an id that is short enough to type. A UUID is shown by its end, since those of one minute begin alike. */
export function shortId(id: string): string {
  if (AGENT_ID.test(id)) return id.slice(0, "agent-".length + 4);
  return UUID.test(id) ? id.slice(-8) : id.slice(0, LONGEST_SHOWN);
}

/** Whether `given` is the start of the id, or for an id that turngate made, its end or the start of its random part. */
export function abbreviates(given: string, id: string): boolean {
  if (AGENT_ID.test(id) || UUID.test(id)) {
    const isPart = id.startsWith(`agent-${given}`) || id.endsWith(given);
    return id.startsWith(given) || (isPart && given.length >= LEAST_ENDING);
  }
  // A caller that numbers its turns does not mean "job-12" by "job-1".
  return id.startsWith(given) && !/^\d+$/.test(id.slice(given.length - 1));
}
