import type { Inbox } from "./inbox.ts";

/** With fewer replies than this, an overlap would gain less than the extra commit costs. */
const WORTH_OVERLAPPING = 48;

/**
 * Committed replies on their way out, in order. Callers and SQLite each need a core for about as long, so a busy
 * loop sends one batch's replies while the next batch is being committed.
 */
export class Outbox {
  private held: (() => void)[] = [];
  private readonly inbox: Inbox;

  constructor(inbox: Inbox) {
    this.inbox = inbox;
  }

  /** The first `urgent` are never held: they tell of starts, and a slot stands idle until its holder has heard. */
  send(deliveries: (() => void)[], urgent: number): void {
    this.flush();
    if (deliveries.length >= WORTH_OVERLAPPING) {
      // With no next batch in sight, half of the callers are answered now, and so make one.
      const isBatchInSight = this.inbox.size + urgent >= WORTH_OVERLAPPING / 2;
      this.held = deliveries.splice(isBatchInSight ? urgent : deliveries.length >> 1);
      this.inbox.wake();
    }
    for (const deliver of deliveries) deliver();
  }

  /** Sends what is held as soon as the loop next waits for the store. */
  flushWhenIdle(): void {
    if (this.held.length > 0) queueMicrotask(() => this.flush());
  }

  flush(): void {
    for (const deliver of this.held.splice(0)) deliver();
  }
}
