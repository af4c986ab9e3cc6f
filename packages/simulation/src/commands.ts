import type { LiveTurn } from "@turngate/scheduler";
import { backoff, clearCooldown, finish, refundOffers, rowIn, setCooldown, submit } from "./quota-commands.ts";
import { type Command, HOST, INSTANCES, THREADS, WORKER } from "./scenario.ts";
import type { Service } from "./service.ts";

interface Definition {
  /** How often it is drawn. */
  weight: number;
  needsWorkers?: boolean;
  apply(service: Service, command: Command): void;
}

type Suits = (turn: LiveTurn) => boolean;

const isLive: Suits = () => true;
const isStarted: Suits = (turn) => turn.isStarted;
const isWaiting: Suits = (turn) => !turn.isStarted;
const isTicket: Suits = (turn) => turn.spec.worker === undefined;
const canBeParent: Suits = (turn) => turn.isStarted && !turn.isRequest;

const nth = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;

function onTurn(
  weight: number,
  suits: Suits,
  act: (service: Service, turn: LiveTurn, command: Command) => void,
): Definition {
  return {
    weight,
    apply(service, command) {
      const { turns } = service.scheduler;
      const turn = command.id ? turns.get(command.id) : nth([...turns.values()].filter(suits), command.pick);
      if (turn === undefined) return;
      service.note(command.name, turn.id);
      act(service, turn, command);
    },
  };
}

function onInstance(weight: number, act: (service: Service, name: string, command: Command) => void): Definition {
  return {
    weight,
    needsWorkers: true,
    apply(service, command) {
      const name = nth(INSTANCES, command.pick);
      service.note(command.name, name);
      for (const turn of service.scheduler.turns.values()) {
        if (turn.progress.instance === name) service.mayEnd.add(turn.id);
      }
      act(service, name, command);
    },
  };
}

function onThread(method: "holdThread" | "unholdThread"): Definition {
  return {
    weight: 1,
    apply(service, { pick }) {
      service.note(method, nth(THREADS, pick));
      service.scheduler[method](nth(THREADS, pick));
    },
  };
}

function ending(method: "cancel" | "lose" | "undoStart"): (service: Service, turn: LiveTurn) => void {
  return (service, turn) => {
    service.mayEnd.add(turn.id);
    if (method === "undoStart") service.ledger.refund(rowIn(service.rows(), turn.id));
    service.scheduler[method](turn);
  };
}

const definitions = {
  submit: { weight: 30, apply: (service, { spec = {}, id }) => submit(service, spec, id) } as Definition,
  delegate: onTurn(10, canBeParent, (service, { id }, { spec }) =>
    submit(service, { ...spec, parentId: id, blocksParent: true }),
  ),
  request: onTurn(12, canBeParent, (service, { id }, { spec }) =>
    submit(service, { ...spec, kind: "request", parentId: id }),
  ),
  finish: onTurn(12, isStarted, finish),
  finishWaiting: onTurn(1, isWaiting, finish),
  backoff: onTurn(10, isStarted, backoff),
  backoffWaiting: onTurn(1, isWaiting, backoff),
  setCooldown: { weight: 3, apply: setCooldown } as Definition,
  clearCooldown: { weight: 1, apply: clearCooldown } as Definition,
  cancel: onTurn(3, isLive, ending("cancel")),
  lose: onTurn(2, isLive, ending("lose")),
  undoStart: onTurn(2, (turn) => isStarted(turn) && isTicket(turn), ending("undoStart")),
  forceStop: onTurn(1, isLive, ({ scheduler }, turn) => scheduler.forceStop(turn)),
  hold: onTurn(2, isWaiting, ({ scheduler }, turn) => scheduler.hold(turn)),
  unhold: onTurn(
    2,
    (turn) => turn.progress.held === true,
    ({ scheduler }, turn) => scheduler.unhold(turn),
  ),
  ready: onTurn(
    2,
    (turn) => turn.progress.preparing === true,
    ({ scheduler }, turn) => scheduler.ready(turn),
  ),
  holdThread: onThread("holdThread"),
  unholdThread: onThread("unholdThread"),
  startNow: onTurn(2, isWaiting, ({ scheduler }, turn) => scheduler.startNow(turn)),
  leave: onTurn(
    2,
    (turn) => isWaiting(turn) && isTicket(turn),
    ({ scheduler }, turn) => scheduler.setAway(turn, true),
  ),
  comeBack: onTurn(
    2,
    (turn) => turn.progress.away === true,
    ({ scheduler }, turn) => scheduler.setAway(turn, false),
  ),
  suspend: onTurn(4, isStarted, (service, turn, { variant }) => {
    const body = { key: `k${variant % 2}`, on: nth([undefined, ...service.scheduler.turns.keys()], variant >> 1) };
    service.note("  with", body);
    service.scheduler.suspend(turn, body);
  }),
  resume: onTurn(
    4,
    (turn) => turn.progress.suspensions !== undefined,
    (service, turn, { variant }) => {
      const [key] = nth(turn.progress.suspensions ?? [], variant);
      service.note("  with", { key });
      service.scheduler.resume(turn, { key });
    },
  ),
  attach: onInstance(4, (service, name, { variant }) => {
    const stillRunning = [...service.scheduler.turns.keys()].filter((_, index) => (variant >> (index % 6)) & 1);
    service.note("  with", { stillRunning });
    refundOffers(service, name);
    service.scheduler.attach(WORKER, { name, host: HOST, draining: false }, stillRunning);
  }),
  detach: onInstance(2, (service, name) => {
    refundOffers(service, name);
    service.scheduler.detach(WORKER, name);
  }),
  drain: onInstance(1, ({ scheduler }, name) => scheduler.drain(WORKER, name)),
  acknowledge: {
    ...onTurn(
      5,
      (turn) => turn.progress.instance !== undefined,
      ({ scheduler }, turn) => {
        const { attempt, instance } = turn.progress;
        scheduler.acknowledge(turn, { session: `session of ${instance}`, attempt, instance });
      },
    ),
    needsWorkers: true,
  },
  register: onTurn(4, isStarted, ({ scheduler }, turn, { variant }) =>
    scheduler.registerProcess(turn, { pid: 100 + (variant % 2), startTime: "1" }),
  ),
  missSamples: {
    weight: 2,
    apply(service, { variant }) {
      for (let left = nth([1, 5, 6], variant); left > 0; left--) service.missSample();
    },
  } as Definition,
  configure: { weight: 5, apply: (service, { patch = {} }) => service.configure(patch) } as Definition,
  sample: {
    weight: 7,
    apply: (service, { reading }) => service.sample(reading ?? service.sensed.reading),
  } as Definition,
};

export type CommandName = keyof typeof definitions;

/** Everything that a scenario can do to the scheduler. A new command is a new line here. */
export const COMMANDS: Record<CommandName, Definition> = definitions;
