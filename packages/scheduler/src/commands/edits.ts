import type { TurnRecord, UpdateBody } from "@turngate/contracts";
import { checkCanStart } from "../limits/deadlock.ts";
import { placeOf } from "../order/rank.ts";
import { invalid, wrongState } from "../state/errors.ts";
import type { LiveTurn } from "../state/model.ts";
import { type ProviderRoute, routeOf } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { update } from "../turns/indexes.ts";
import { setReservation } from "../turns/reservations.ts";
import { checkEstimate, standIn } from "./submit.ts";

/** Where `update` or `backoff` moves a turn, or `undefined` if it names neither a provider nor a model. */
export function movedRoute(from: ProviderRoute, to: Pick<UpdateBody, "provider" | "model">): ProviderRoute | undefined {
  if (to.provider === undefined && to.model === undefined) return undefined;
  const provider = to.provider === undefined ? from.provider : (to.provider ?? undefined);
  const model = to.model === undefined && provider === from.provider ? from.model : (to.model ?? undefined);
  if (provider === undefined && model !== undefined) throw invalid("model", "needs a provider; give both");
  return { provider, model };
}

/** The caller has turned the payload into text and a digest. */
export function edit(
  state: State,
  turn: LiveTurn,
  body: Omit<UpdateBody, "payload"> & { payloadJson?: string; payloadDigest?: string },
): void {
  if (turn.isStarted) throw wrongState(turn, "only a waiting turn can be updated");
  const { label, priority = turn.progress.priority, payloadJson, payloadDigest } = body;
  const route = movedRoute(routeOf(turn), body);
  const changes = { priority: priority === "normal" ? undefined : priority, route: route ?? turn.progress.route };
  const edited = { spec: turn.spec, progress: { ...turn.progress, ...changes } };
  if (route !== undefined) checkEstimate(state, edited);
  if (turn.parent !== null && (route !== undefined || changes.priority !== turn.progress.priority)) {
    checkCanStart(state, turn.parent, edited, turn);
  }
  if (route !== undefined) setReservation(state, turn, undefined);
  update(state, turn, (progress) => {
    Object.assign(progress, changes);
    if (label !== undefined) progress.label = label;
    if (payloadJson !== undefined) Object.assign(progress, { payloadUpdated: true, payloadDigest });
  });
  state.journal.payload(turn, payloadJson);
  standIn(state, turn);
}

function checkMovable(turn: TurnRecord): void {
  if (turn.progress.state !== "waiting") throw wrongState(turn, "only waiting turns can be reordered");
  if (turn.progress.returned) throw wrongState(turn, "it has run before, and so stays first in its thread");
}

/** The thread's turns trade places, ages included, so the thread gains nothing on others, and loses nothing. */
export function move(state: State, turn: LiveTurn, body: { before: TurnRecord | null }): void {
  const { before } = body;
  checkMovable(turn);
  if (turn.thread === null) throw invalid("id", `turn ${turn.id} has no place in a thread`);
  if (before !== null && (before.spec.threadId !== turn.spec.threadId || (before.spec.kind ?? "turn") !== "turn")) {
    throw invalid("before", `turn ${before.id} is not on thread ${turn.spec.threadId}`);
  }
  if (before !== null) checkMovable(before);
  if (before?.id === turn.id) return;
  const was = turn.thread.waiting().filter(({ progress }) => !progress.returned);
  const places = was.map(placeOf);
  const now = was.filter((each) => each !== turn);
  now.splice(before === null ? now.length : now.findIndex(({ id }) => id === before.id), 0, turn);
  for (const [at, each] of now.entries()) {
    if (each === was[at]) continue;
    update(state, each, (progress) => {
      progress.place = places[at];
      if (each.parent === null) progress.age = placeOf(each);
    });
  }
}
