import type { StoredSpec } from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import type { CommandName } from "./commands.ts";
import { type Command, Violation } from "./scenario.ts";
import type { Service } from "./service.ts";

const ROUND_MS = 20_000;
const ROUNDS_PER_TURN = 200;
/** Small turns that each need one thing: the kind that can starve a turn that needs more. */
const ARRIVALS: StoredSpec[] = [
  { memoryBytes: 1 },
  { provider: "p", estimatedTokens: 100 },
  { provider: "q", kind: "request" },
  { pools: ["x"], kind: "request" },
  { pools: ["y:1"] },
];

const command = (name: CommandName, more: Partial<Command>): Command => ({ name, pick: 0, variant: 0, ...more });
const liveTurns = (service: Service): LiveTurn[] => [...service.scheduler.turns.values()];
/** A holder waits for its requests, unless one is itself suspended: that may be on a turn that needs the holder's slot. */
const canFinish = ({ progress, dependents }: LiveTurn): boolean =>
  progress.state === "running" &&
  [...(dependents ?? [])].every((each) => each.progress.state === "suspended" && each.waitsForOthers);

/** Lifts whatever may rightly hold a turn for ever. Every limit, and a shortage of memory, stays. */
async function release(service: Service): Promise<void> {
  const { reading } = service.sensed;
  const signals = {
    ...reading.signals,
    memoryFull: Math.min(3, reading.signals.memoryFull),
    cgroupMemoryFull: 0,
    ioFull: 0,
  };
  await service.batch([
    command("configure", { patch: { paused: false } }),
    command("sample", { reading: { ...reading, signals } }),
    command("attach", { variant: 63 }),
    ...liveTurns(service).flatMap(({ id, progress }) => [
      ...(progress.held ? [command("unhold", { id })] : []),
      ...(progress.preparing ? [command("ready", { id })] : []),
      ...(progress.away ? [command("comeBack", { id })] : []),
    ]),
  ]);
}

/** A well-behaved holder resumes once the turn that it waits on has ended, and no sooner. */
function resumptions(service: Service): Command[] {
  return liveTurns(service).flatMap(({ id, progress }) => {
    const variant = (progress.suspensions ?? []).findIndex(([, on]) => !service.scheduler.turns.has(on ?? ""));
    return variant < 0 ? [] : [command("resume", { id, variant })];
  });
}

function stuck(service: Service, turns: readonly LiveTurn[]): string {
  return turns.map((turn) => `${turn.id} (${service.scheduler.view(turn).waitingOn?.reason ?? "running"})`).join(", ");
}

/** One turn finishes each round, so that no two limits come free together, and young turns take whatever does. */
async function outlastArrivals(service: Service): Promise<void> {
  const old = new Set(service.scheduler.turns.keys());
  for (let round = 0; ; round++) {
    const turns = liveTurns(service);
    const left = turns.filter(({ id }) => old.has(id));
    if (left.length === 0) return;
    if (round > ROUNDS_PER_TURN * old.size) throw new Violation("starvation", `passed over: ${stuck(service, left)}`);
    const [longest] = turns
      .filter(canFinish)
      .sort((a, b) => (a.progress.startedAtMs ?? 0) - (b.progress.startedAtMs ?? 0));
    const wanted = ARRIVALS.filter((_, kind) => turns.filter(({ id }) => id.startsWith(`young${kind}-`)).length < 2);
    await service.batch([
      ...resumptions(service),
      ...givingUp(service),
      ...(longest ? [command("finish", { id: longest.id })] : []),
      ...wanted.map((spec) => command("submit", { spec, id: `young${ARRIVALS.indexOf(spec)}-${round}` })),
    ]);
    await service.wait(ROUND_MS);
  }
}

/** As the service does each second. Only a lowered limit or a resumption may have left a request to give up. */
function givingUp(service: Service): Command[] {
  const request = service.scheduler.deadlockedRequest();
  return service.mayLockRequests && request ? [command("cancel", { id: request.id })] : [];
}

async function drain(service: Service): Promise<void> {
  for (let rounds = ROUNDS_PER_TURN * service.scheduler.turns.size; service.scheduler.turns.size > 0; rounds--) {
    const finishes = liveTurns(service).flatMap((turn) =>
      canFinish(turn) ? [command("finish", { id: turn.id })] : [],
    );
    const commands = [...resumptions(service), ...finishes];
    const idleMs = service.scheduler.nextDeadlineMs - service.time.nowMs;
    if (commands.length === 0 && idleMs === Infinity) commands.push(...givingUp(service));
    if (rounds === 0 || (commands.length === 0 && idleMs === Infinity)) {
      throw new Violation("deadlock", `stuck: ${stuck(service, liveTurns(service))}`);
    }
    await (commands.length > 0 ? service.batch(commands) : service.wait(idleMs));
  }
}

/** Every turn that a scenario leaves behind must get to its end. */
export async function runToEnd(service: Service, hasArrivals: boolean): Promise<void> {
  service.note("== from here on, holders behave");
  service.checksReload = false;
  await release(service);
  if (hasArrivals) await outlastArrivals(service);
  await drain(service);
}
