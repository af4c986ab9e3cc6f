import type { HostSample } from "@turngate/contracts";
import { GIB } from "../scenario.ts";
import type { Dice } from "./dice.ts";
import { MIB, type Process, type ProcessTable, sum } from "./processes.ts";

/** The truth about a host's memory. What does not fit goes to swap, and what does not fit there is the kernel's to kill. */
export class Memory {
  /** Whether the host is small, and its processes are greedy. */
  readonly isScarce: boolean;
  readonly totalBytes: number;
  readonly swapBytes: number;
  /** For this much longer, every task stalls half of the time. */
  stallsForMs = 0;
  private stalledMs = 0;
  private swappedBytes = 0;
  private readonly table: ProcessTable;

  constructor(table: ProcessTable, dice: Dice) {
    this.table = table;
    this.isScarce = dice.chance(50);
    this.totalBytes = (this.isScarce ? dice.pick([2, 4, 8]) : 16) * GIB;
    this.swapBytes = this.isScarce && dice.chance(30) ? GIB : 0;
  }

  /** Below zero once the host swaps. */
  get freeBytes(): number {
    return this.totalBytes - sum(this.table.living, "bytes");
  }

  pass(ms: number): void {
    const swappedBytes = Math.max(0, -this.freeBytes);
    this.stalledMs += (swappedBytes > this.swappedBytes ? ms : Math.min(ms, this.stallsForMs)) / 2;
    this.stallsForMs = Math.max(0, this.stallsForMs - ms);
    this.swappedBytes = swappedBytes;
  }

  /** Whom the kernel kills now, if anyone: a large command before all else. */
  victim(): Process | undefined {
    if (this.freeBytes + this.swapBytes >= 0) return undefined;
    const bySize = this.table.living.sort((a, b) => b.bytes - a.bytes);
    return bySize.find(({ role, bytes }) => role === "command" && bytes > 100 * MIB) ?? bySize[0];
  }

  read(): HostSample {
    const { totalBytes, freeBytes, swapBytes, stalledMs } = this;
    return {
      readings: { memoryFull: 0 },
      memory: { totalBytes, availableBytes: Math.max(0, freeBytes) },
      swapFreeBytes: Math.max(0, swapBytes + Math.min(0, freeBytes)),
      stalledMs,
      cores: 8,
    };
  }
}
