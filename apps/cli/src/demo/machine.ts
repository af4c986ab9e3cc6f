import { StandInHost } from "@turngate/host";

const MIB = 2 ** 20;
const TOTAL_MIB = 16_384;
const OTHER_PROGRAMS_MIB = 5000;
const CORES = 16;
const TICK_MS = 100;
/** No real process has such an id: it is above the limits of Linux and macOS, and odd, which those of Windows are not. */
const FIRST_PID = 5_000_001;

export interface Program {
  name: string;
  parent?: number;
  peakMib: number;
  /** Without it, the process has its peak from the start. */
  mibPerSecond?: number;
  /** How long it lives once it has its peak. */
  forMs: number;
}

interface Running extends Program {
  mib: number;
  signal: AbortSignal;
  end(hasFinished: boolean): void;
}

/** A made-up machine. Its processes are numbers, which grow, stand still and die as the guard tells them to. */
export class DemoMachine {
  private readonly host = new StandInHost(() => performance.now());
  readonly standIn = { name: "demo-laptop", sensors: this.host.sensors, processes: this.host.processes };
  private readonly running = new Map<number, Running>();
  private nextPid = FIRST_PID;
  private readonly timer = setInterval(() => this.tick(), TICK_MS);

  constructor() {
    this.show();
  }

  /** `ended` tells whether it finished, or was killed or aborted. */
  start(program: Program, signal: AbortSignal): { pid: number; ended: Promise<boolean> } {
    const pid = (this.nextPid += 2);
    const mib = program.mibPerSecond === undefined ? program.peakMib : 0;
    const ended = new Promise<boolean>((end) => this.running.set(pid, { ...program, mib, signal, end }));
    this.show();
    return { pid, ended };
  }

  isRunning(pid: number): boolean {
    return this.running.has(pid);
  }

  close(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    const { paused, killed } = this.host.signalled();
    for (const [pid, each] of this.running) {
      if (killed.includes(pid) || each.signal.aborted || each.forMs <= 0) {
        this.running.delete(pid);
        each.end(each.forMs <= 0);
      } else if (!paused.includes(pid)) {
        if (each.mib >= each.peakMib) each.forMs -= TICK_MS;
        each.mib = Math.min(each.peakMib, each.mib + ((each.mibPerSecond ?? 0) * TICK_MS) / 1000);
      }
    }
    this.show();
  }

  private show(): void {
    const { paused } = this.host.signalled();
    const uses = Array.from(this.running, ([pid, { name, parent, mib, mibPerSecond }]) => {
      const cores = mibPerSecond === undefined ? 0.1 : paused.includes(pid) ? 0 : 2;
      return [pid, { name, parent, bytes: Math.round(mib * MIB), cores }] as const;
    });
    const sum = (figure: "bytes" | "cores"): number => uses.reduce((all, [, use]) => all + use[figure], 0);
    this.host.set({
      totalBytes: TOTAL_MIB * MIB,
      availableBytes: (TOTAL_MIB - OTHER_PROGRAMS_MIB) * MIB - sum("bytes"),
      cores: CORES,
      cpuPercent: (100 * sum("cores")) / CORES,
      processes: { ...Object.fromEntries(uses), [FIRST_PID]: { name: "browser", bytes: 3200 * MIB } },
    });
  }
}
