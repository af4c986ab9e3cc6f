import { abbreviates, BOUNDS, type ListQuery, type Turn, TurngateError } from "@turngate/contracts";
import { type Gate, hasCode } from "@turngate/gate";
import { cut } from "./terminal/text.ts";

const PLACE = /^#?([1-9]\d{0,5})$/;
const MAX_PAGES = 20;
const CANDIDATES_SHOWN = 5;

function refusal(message: string): TurngateError {
  return new TurngateError("not_found", message);
}

/** The one turn that matches, if any does. */
async function onlyMatch(
  gate: Gate,
  given: string,
  query: ListQuery,
  matches: (turn: Turn) => boolean,
): Promise<string | undefined> {
  const found: Turn[] = [];
  let after: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && found.length <= CANDIDATES_SHOWN; pages++) {
    const { turns, next } = await gate.list({ ...query, after, limit: BOUNDS.pageSize });
    found.push(...turns.filter(matches));
    if (next === null && found.length <= 1) return found[0]?.id;
    if (next === null) break;
    after = next;
  }
  if (found.length <= 1) throw refusal(`There are too many turns to look for "${given}" among. Give the whole id.`);
  const candidates = found
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id, kind, state, label }) => `${id} (${state} ${kind}${label === null ? "" : `: ${cut(label, 40)}`})`);
  const more = found.length > CANDIDATES_SHOWN ? " and more" : "";
  throw refusal(`"${given}" could be ${candidates.join(", ")}${more}. Give more of the id.`);
}

/**
 * The id that a person means. A whole id always means itself. Otherwise a number is a place in line, where the command
 * takes one, and anything else is a short form of one live turn's id, or else of one in history.
 */
export async function resolveId(gate: Gate, given: string, { takesPlace = false } = {}): Promise<string> {
  const missing = await gate.get(given).then(
    () => undefined,
    (error: unknown) => error,
  );
  if (missing === undefined) return given;
  if (!hasCode(missing, "not_found")) throw missing;
  const place = takesPlace ? PLACE.exec(given)?.[1] : undefined;
  if (place !== undefined) {
    // A held turn shows the place that it would have, which another has meanwhile.
    const isThere = ({ waitingOn, held }: Turn): boolean => !held && waitingOn?.position === Number(place);
    const id = await onlyMatch(gate, given, { state: "waiting" }, isThere);
    if (id === undefined) throw refusal(`Nothing is number ${place} in line. "turngate status" lists what waits.`);
    return id;
  }
  const isMeant = ({ id }: Turn): boolean => abbreviates(given, id);
  const id =
    (await onlyMatch(gate, given, { search: given, state: "live" }, isMeant)) ??
    (await onlyMatch(gate, given, { search: given, order: "newest" }, isMeant));
  if (id === undefined && PLACE.test(given))
    throw refusal(
      `No turn has the id ${given}. Only start-now takes a place in line; "turngate status" lists the ids.`,
    );
  if (id === undefined) throw missing;
  return id;
}
