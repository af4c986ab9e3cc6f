import type { Settings } from "@turngate/contracts";
import type { Time } from "@turngate/scheduler";
import type { HistorySize, StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";

const PRUNE_INTERVAL_MS = 1000;

/** Prunes ended turns by age and by number. It keeps count itself, so the store is left alone until some are due. */
export class History {
  private size: HistorySize | undefined;
  private notBeforeMs = 0;
  private readonly store: StoreService;

  constructor(store: StoreService) {
    this.store = store;
  }

  noteEnded(wallMs: number): void {
    if (this.size === undefined) return;
    this.size.count++;
    this.size.oldestEndedWallMs ??= wallMs;
  }

  /** For when the count can no longer be trusted. */
  forget(): void {
    this.size = undefined;
  }

  isDue(settings: Settings, time: Time): boolean {
    return time.nowMs >= this.notBeforeMs && this.hasExcess(settings, time);
  }

  /** One bounded step. A failure is left for the next try: admission matters more than pruning. */
  prune(settings: Settings, time: Time): Effect.Effect<void> {
    this.notBeforeMs = time.nowMs + PRUNE_INTERVAL_MS;
    const request = { endedBeforeWallMs: time.wallMs - settings.historyMs, keep: settings.maxHistory };
    return this.store.prune(request).pipe(
      Effect.map((size) => {
        this.size = { ...size };
        if (this.hasExcess(settings, time)) this.notBeforeMs = 0;
      }),
      Effect.ignore,
    );
  }

  private hasExcess({ historyMs, maxHistory }: Settings, { wallMs }: Time): boolean {
    if (this.size === undefined) return true;
    return this.size.count > maxHistory || (this.size.oldestEndedWallMs ?? Infinity) < wallMs - historyMs;
  }
}
