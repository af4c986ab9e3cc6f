import type { RunningTurn } from "./work-types.ts";

/** The reach of one attempt's work. It is emptied when that is over, so what the work leaves behind belongs to no turn. */
export interface WorkScope {
  gate: object;
  turn?: RunningTurn;
  /** The work that this was started from, perhaps on another gate. */
  outer?: WorkScope;
}

// Not an import, so that the client still loads where there is no such module.
const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
const storage = hooks && new hooks.AsyncLocalStorage<WorkScope | undefined>();
let openScopes = 0;

/** The turn, request or tool whose work is running, or `undefined` outside any, and once that work is over. */
export function currentTurn(): RunningTurn | undefined {
  return storage?.getStore()?.turn;
}

/** The innermost turn of `gate` whose work is running. */
export function turnOn(gate: object): RunningTurn | undefined {
  let scope = storage?.getStore();
  while (scope !== undefined && scope.gate !== gate) scope = scope.outer;
  return scope?.turn;
}

/** Calls `work` as the current turn's, until `leave` is called. */
export function enter<Result>(scope: WorkScope, turn: RunningTurn, work: (turn: RunningTurn) => Result): Result {
  openScopes++;
  scope.turn = turn;
  scope.outer = storage?.getStore();
  return storage ? storage.run(scope, work, turn) : work(turn);
}

/** Calls `action` as part of work that has been entered already, or outside any turn once that is over. */
export function reenter<Result>(scope: WorkScope, action: () => Result): Result {
  return storage && scope.turn ? storage.run(scope, action) : outsideTurns(action);
}

export function leave(scope: WorkScope): void {
  scope.turn = undefined;
  scope.outer = undefined;
  // Before Node 24, the storage slows every promise of the process for as long as it is enabled.
  if (--openScopes === 0) storage?.disable();
}

/** For what a turn's work sets going, but that serves others too. */
export function outsideTurns<Result>(action: () => Result): Result {
  return storage?.getStore() === undefined ? action() : storage.run(undefined, action);
}
