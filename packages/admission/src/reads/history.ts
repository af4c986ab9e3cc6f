import type { Settings } from "@turngate/contracts";
import type { LiveTurn, Time } from "@turngate/scheduler";
import {
  HISTORY_PARTS,
  type HistoryPart,
  type HistorySize,
  historyPartOf,
  type PruneRequest,
  type StoreService,
} from "@turngate/store";
import * as Effect from "effect/Effect";
import type { Inbox } from "../loop/inbox.ts";

const PRUNE_INTERVAL_MS = 1000;

export function pruneRequestOf(part: HistoryPart, { historyMs, maxHistory }: Settings, wallMs: number): PruneRequest {
  return { part, endedBeforeWallMs: wallMs - historyMs, keep: maxHistory };
}

/** Prunes ended turns by age and by number. It keeps count itself, so the store is left alone until some are due. */
export class History {
  private sizes: Partial<Record<HistoryPart, HistorySize>> = {};
  private notBeforeMs = 0;
  private readonly store: StoreService;
  private readonly inbox: Inbox;

  constructor(store: StoreService, inbox: Inbox) {
    this.store = store;
    this.inbox = inbox;
  }

  announce(changed: Iterable<LiveTurn>): void {
    for (const { kind, progress } of changed) {
      const size = this.sizes[historyPartOf(kind)];
      if (size === undefined || progress.endedWallMs === undefined) continue;
      size.count++;
      size.oldestEndedWallMs ??= progress.endedWallMs;
    }
  }

  /** For when the counts can no longer be trusted. */
  forget(): void {
    this.sizes = {};
  }

  /** One bounded step for each part. A failure is left for the next try: admission matters more than pruning. */
  pruneIfDue(settings: Settings, { nowMs, wallMs }: Time): Effect.Effect<void> {
    if (nowMs < this.notBeforeMs) return Effect.void;
    const due = HISTORY_PARTS.map((part) => pruneRequestOf(part, settings, wallMs)).filter((request) =>
      this.hasExcess(request),
    );
    if (due.length === 0) return Effect.void;
    this.notBeforeMs = nowMs + PRUNE_INTERVAL_MS;
    const step = (request: PruneRequest): Effect.Effect<void, unknown> =>
      Effect.map(this.store.prune(request), (size) => {
        this.sizes[request.part] = { ...size };
      });
    return Effect.forEach(due, step).pipe(
      Effect.map(() => {
        if (!due.some((request) => this.hasExcess(request))) return;
        this.notBeforeMs = 0;
        this.inbox.wake();
      }),
      Effect.ignore,
    );
  }

  private hasExcess({ part, endedBeforeWallMs, keep }: PruneRequest): boolean {
    const size = this.sizes[part];
    return size === undefined || size.count > keep || (size.oldestEndedWallMs ?? Infinity) < endedBeforeWallMs;
  }
}
