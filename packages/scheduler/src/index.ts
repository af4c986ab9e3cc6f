export { Agenda, type Scheduled } from "./collections/agenda.ts";
export { Deadlines } from "./collections/deadlines.ts";
export { checkAttempt, wrongState } from "./commands/refusals.ts";
export { type LiveTurn, routeOf } from "./live-turn.ts";
export { providerKey } from "./quota.ts";
export { viewOfRecord } from "./reading/view.ts";
export { Scheduler, type Step, surroundingsOf } from "./scheduler.ts";
export type { Surroundings, Time } from "./state.ts";
