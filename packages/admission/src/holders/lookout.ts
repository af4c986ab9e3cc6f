import type { GuardOrders } from "@turngate/contracts";
import type { MachineService } from "../machine.ts";

/** Between two samples, reads the available memory as often as the guard asks, and calls `onFall` once it has fallen. */
export class Lookout {
  private readonly machine: MachineService;
  private readonly onFall: () => void;
  private cancel: (() => void) | undefined;

  constructor(machine: MachineService, onFall: () => void) {
    this.machine = machine;
    this.onFall = onFall;
  }

  /** `untilSampleMs` is how soon the next sample is due anyway. */
  follow(orders: GuardOrders | undefined, untilSampleMs: number): void {
    this.cancel?.();
    this.cancel = undefined;
    if (orders === undefined || orders.lookEveryMs >= untilSampleMs) return;
    const cancel = this.machine.clock.setTimer(orders.lookEveryMs, async () => {
      const bytes = await this.machine.sensors.availableBytes();
      if (this.cancel !== cancel) return;
      if (bytes !== undefined && bytes < orders.sampleBelowBytes) this.onFall();
      else this.follow(orders, untilSampleMs - orders.lookEveryMs);
    });
    this.cancel = cancel;
  }
}
