import { TurngateError } from "@turngate/contracts";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";

const failure = Effect.fail(new TurngateError("storage_failed", "the disk is full"));

/** Stands between the service and a real store, to count its calls and to delay or fail them. */
export class WatchedStore {
  calls: (keyof StoreService)[] = [];
  inFlight = 0;
  /** While set, commits fail before or after they land, or commits and loads both fail. */
  fault: "before" | "after" | "down" | undefined;
  private gate: (() => Promise<void>) | undefined;

  get commits() {
    return this.calls.filter((name) => name === "commit").length;
  }

  /** Stops the next commit short of the store. Resolves then, with the function that lets it go on. */
  holdNextCommit() {
    return new Promise<() => void>((reached) => {
      this.gate = () => {
        this.gate = undefined;
        return new Promise((release) => reached(release));
      };
    });
  }

  wrap(store: StoreService): StoreService {
    const commit: StoreService["commit"] = (changes) =>
      Effect.promise(async () => this.gate?.()).pipe(
        Effect.flatMap(() => {
          if (this.fault === undefined) return store.commit(changes);
          return this.fault === "after" ? Effect.zipRight(store.commit(changes), failure) : failure;
        }),
      );
    const load = Effect.suspend(() => (this.fault === "down" ? failure : store.load));
    return {
      load: this.count("load", load),
      commit: (changes) => this.count("commit", commit(changes)),
      find: (ids) => this.count("find", store.find(ids)),
      payloads: (seqs) => this.count("payloads", store.payloads(seqs)),
      list: (query) => this.count("list", store.list(query)),
      prune: (request) => this.count("prune", store.prune(request)),
    };
  }

  private count<Result>(name: keyof StoreService, call: Effect.Effect<Result, TurngateError>) {
    return Effect.suspend(() => {
      this.calls.push(name);
      this.inFlight++;
      return Effect.ensuring(
        call,
        Effect.sync(() => this.inFlight--),
      );
    });
  }
}
