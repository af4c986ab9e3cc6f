import type { Callers } from "./callers.ts";
import type { Holder, Instance } from "./model/holders.ts";
import type { Row } from "./model/rows.ts";
import { type Command, HERE, nth, THERE, THREADS, WORKER } from "./scenario.ts";
import { patched } from "./service.ts";
import { backoff, cancelThread, finish, move, submit, suspend, update } from "./turn-commands.ts";

type Apply = (callers: Callers, command: Command) => void;
type Suits = (row: Row) => unknown;

const SCOPES = [{ provider: "p" }, { provider: "q" }, { provider: "p", model: "m" }];
const COOLDOWNS_MS = [0, 1, 1000, 10_000, 61_000];
/** A lease that needs no renewing. */
const ENDLESS_MS = 2 ** 40;

const isLive: Suits = () => true;
const isStarted: Suits = (row) => !row.isWaiting;
const isWaiting: Suits = (row) => row.isWaiting;
const isTicket: Suits = (row) => row.spec.worker === undefined;

/** `isCause` says that the command may end, requeue or resume its turn. */
function onTurn(suits: Suits, act: (callers: Callers, row: Row, command: Command) => void, isCause = false): Apply {
  return (callers, command) => {
    const { rows } = callers.service.world;
    const row = command.id ? rows.find(({ id }) => id === command.id) : nth(rows.filter(suits), command.pick);
    if (row) callers.service.call(() => act(callers, row, command), isCause ? { id: row.id } : {});
  };
}

const plain = (name: "cancel" | "forceStop" | "hold" | "unhold" | "ready" | "startNow", suits: Suits): Apply =>
  onTurn(suits, (callers, row) => callers.send(row, name, {}), name === "cancel");

const takeUp = (habit: Holder["habit"]): Apply =>
  onTurn(isTicket, (callers, { id }) => {
    callers.service.note("holder of", id, habit);
    callers.service.world.holders.of(id).habit = habit;
    if (habit !== "waits") callers.setWait(id, false);
  });

function onQueue(act: Apply): Apply {
  return (callers, command) => {
    const { name, pick, variant, patch, reading } = command;
    callers.service.note(name, patch ?? reading ?? { pick, variant });
    callers.service.call(() => act(callers, command));
  };
}

function onInstance(act: (callers: Callers, instance: Instance, command: Command) => void): Apply {
  return (callers, command) => {
    const instance = nth([...callers.service.world.holders.instances.values()], command.pick);
    if (instance) act(callers, instance, command);
  };
}

/** A new process under the instance's name. Whatever the last one ran is abandoned. */
function spawn(callers: Callers, { pick, variant }: Command): void {
  const { isFleet, holders } = callers.service.world;
  const name = nth(["one", "two"], pick);
  const old = holders.instances.get(name);
  if (old) callers.detach(old);
  callers.attach({
    name,
    host: isFleet && name === "two" ? THERE : HERE,
    session: `s${++callers.serial}`,
    leaseMs: callers.hasLeases ? nth([ENDLESS_MS, 30_000], variant) : ENDLESS_MS,
    habit: nth(["works", "works", "idle"] as const, variant),
    isDraining: false,
    heardAtMs: 0,
    running: new Set(),
  });
}

function drain({ service }: Callers, instance: Instance, closing: boolean): void {
  const { holders, rows } = service.world;
  service.note(closing ? "close" : "drain", instance.name);
  service.call(() => {
    service.scheduler.apply("drainWorker", { worker: WORKER, session: instance.session, closing });
    Object.assign(instance, { isDraining: true, isClosing: closing, heardAtMs: holders.nowMs });
    for (const { id, progress } of closing ? rows : []) {
      if (progress.acknowledgedBy !== instance.session) continue;
      holders.of(id).closedAttempt = progress.attempt;
      service.onStored.push(() => holders.of(id).handedBack.add(progress.attempt));
    }
  });
}

/** Everything that a scenario can do: how often it is drawn, what it does, and the feature that it needs. */
export const COMMANDS: Record<string, [weight: number, apply: Apply, feature?: string]> = {
  submit: [30, (callers, command) => callers.service.call(() => submit(callers, command.spec ?? {}, command))],
  delegate: [
    10,
    onTurn(isStarted, (callers, { id }, { spec, variant }) =>
      submit(callers, { ...spec, parentId: id, blocksParent: true }, { variant }),
    ),
  ],
  request: [
    12,
    onTurn(isStarted, (callers, { id }, { spec, variant }) =>
      submit(callers, { ...spec, parentId: id, kind: "request" }, { variant }),
    ),
  ],
  tool: [
    22,
    onTurn(isStarted, (callers, { id }, { spec, variant }) =>
      submit(callers, { ...spec, parentId: id, kind: "tool" }, { variant }),
    ),
    "tools",
  ],
  submitTool: [14, (callers, command) => apply(callers, { ...command, name: "submit" }), "tools"],
  finish: [12, onTurn(isStarted, finish, true)],
  finishWaiting: [1, onTurn(isWaiting, finish, true)],
  backoff: [10, onTurn(isStarted, backoff, true)],
  backoffWaiting: [1, onTurn(isWaiting, backoff)],
  cancel: [3, plain("cancel", isLive)],
  forceStop: [1, plain("forceStop", isLive)],
  hold: [2, plain("hold", isWaiting)],
  unhold: [2, plain("unhold", ({ progress }) => progress.held)],
  ready: [2, plain("ready", ({ progress }) => progress.preparing)],
  startNow: [2, plain("startNow", isWaiting)],
  holdThread: [
    1,
    onQueue(({ service }, { pick }) => service.scheduler.apply("holdThread", { threadId: nth(THREADS, pick) })),
    "threads",
  ],
  unholdThread: [
    1,
    onQueue(({ service }, { pick }) => service.scheduler.apply("unholdThread", { threadId: nth(THREADS, pick) })),
    "threads",
  ],
  suspend: [4, onTurn(isStarted, suspend)],
  resume: [
    4,
    onTurn(
      ({ progress }) => progress.suspensions,
      (callers, row, { variant }) =>
        callers.send(row, "resume", { key: nth(row.progress.suspensions ?? [], variant)?.[0] }, true),
      true,
    ),
  ],
  setCooldown: [
    3,
    onQueue(({ service }, { pick, variant }) => {
      const body = { ...nth(SCOPES, pick), durationMs: nth(COOLDOWNS_MS, variant), atLeast: variant % 2 === 0 };
      service.scheduler.apply("setCooldown", body);
      service.world.ledger.setCooldown(body);
    }),
  ],
  clearCooldown: [
    2,
    onQueue(({ service }, { pick }) => {
      service.scheduler.apply("clearCooldown", nth(SCOPES, pick));
      service.world.ledger.clearCooldown(nth(SCOPES, pick));
    }),
  ],
  clearPoolDebt: [
    1,
    onQueue(({ service }) => {
      service.scheduler.apply("clearPoolDebt", { pool: "x" });
      service.world.ledger.forgive("pool\nx");
    }),
    "pools",
  ],
  configure: [
    5,
    onQueue(({ service: { world, scheduler } }, { patch = {} }) => {
      world.settings = patched(world.settings, patch);
      scheduler.apply("configure", world.settings);
      world.ledger.configure(world.settings);
    }),
  ],
  sample: [
    7,
    onQueue((callers, { pick, reading }) => {
      const host = nth(callers.service.world.hosts, pick);
      if (reading) callers.readings.set(host.name, reading);
      callers.report(host, callers.readings.get(host.name));
    }),
  ],
  missSamples: [
    2,
    onQueue((callers, { variant }) => {
      for (let left = nth([1, 5, 6], variant); left > 0; left--)
        callers.report(nth(callers.service.world.hosts, 0), undefined);
    }),
    "pacing",
  ],
  silenceHost: [3, onQueue(({ downHosts }) => downHosts.delete(THERE) || downHosts.add(THERE)), "fleet"],
  register: [
    5,
    onTurn(isStarted, (callers, row) => {
      const pid = ++callers.serial;
      callers.service.world.holders.livePids.add(pid);
      callers.send(row, "renew", { process: { pid, startTime: "1" } }, true);
    }),
  ],
  exit: [
    3,
    onTurn(
      ({ progress }) => progress.process,
      ({ service }, { id, progress }) => {
        service.note("the process of", id, "exits");
        service.world.holders.livePids.delete(progress.process?.pid ?? 0);
      },
    ),
  ],
  die: [6, takeUp("dead"), "leases"],
  renew: [2, takeUp("renews"), "leases"],
  wait: [1, takeUp("waits"), "leases"],
  spawn: [6, spawn, "workers"],
  reconnect: [3, onInstance((callers, instance) => callers.attach(instance)), "workers"],
  detach: [2, onInstance((callers, instance) => callers.detach(instance)), "workers"],
  drain: [1, onInstance((callers, instance) => drain(callers, instance, false)), "workers"],
  close: [
    2,
    onInstance((callers, instance) => {
      drain(callers, instance, true);
      callers.detach(instance);
      instance.running.clear();
    }),
    "workers",
  ],
  silenceWorker: [
    2,
    onInstance(({ service }, instance) => {
      service.note("worker", instance.name, "falls silent");
      instance.habit = "silent";
    }),
    "workers",
  ],
  acknowledge: [
    4,
    onInstance((callers, instance, { variant }) => {
      const row = nth(
        callers.service.world.rows.filter(({ progress }) => progress.instance),
        variant,
      );
      if (row) callers.acknowledge(row, instance, variant % 2 === 1);
    }),
    "workers",
  ],
  reroute: [4, onTurn(isLive, (callers, row, command) => update(callers, row, command, false)), "edits"],
  update: [5, onTurn(isWaiting, (callers, row, command) => update(callers, row, command, true)), "priorities"],
  move: [10, onTurn((row) => row.isWaiting && row.spec.threadId, move), "edits"],
  cancelThread: [2, cancelThread, "edits"],
  call: [
    14,
    onTurn(isStarted, (callers, { id }, { spec, variant }) => submit(callers, { ...spec, callerId: id }, { variant })),
    "callers",
  ],
  touch: [
    5,
    onTurn(isStarted, (callers, row) => {
      callers.send(row, "touch", {});
      callers.service.world.clocks.noteSign(callers.service.world, row.id);
    }),
    "timeouts",
  ],
  forceStarted: [3, plain("forceStop", isStarted), "timeouts"],
};

export function apply(callers: Callers, command: Partial<Command> & { name: string }): void {
  COMMANDS[command.name]?.[1](callers, { pick: 0, variant: 0, ...command });
}
