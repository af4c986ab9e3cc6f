import { TurngateError } from "@turngate/contracts";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";

const failure = Effect.fail(new TurngateError("storage_failed", "the disk is full"));

/** Stands between the service and a real store, to count its calls and to delay or fail them. */
export class WatchedStore {
  calls: (keyof StoreService)[] = [];
  inFlight = 0;
  /** While set, commits fail before or after they land, or commits and loads both fail, or one kind of read does. */
  fault: "before" | "after" | "down" | keyof StoreService | undefined;
  private readonly gates = new Map<keyof StoreService, () => Promise<void>>();

  get commits() {
    return this.calls.filter((name) => name === "commit").length;
  }

  /** Stops the next such call short of the store. Resolves then, with the function that lets it go on. */
  holdNext(name: keyof StoreService) {
    return new Promise<() => void>((reached) => {
      this.gates.set(name, () => {
        this.gates.delete(name);
        return new Promise((release) => reached(release));
      });
    });
  }

  wrap(store: StoreService): StoreService {
    const commit: StoreService["commit"] = (changes) =>
      Effect.suspend(() => {
        if (this.fault === "before" || this.fault === "down") return failure;
        return this.fault === "after" ? Effect.zipRight(store.commit(changes), failure) : store.commit(changes);
      });
    const load = Effect.suspend(() => (this.fault === "down" ? failure : store.load));
    return {
      load: this.count("load", load),
      commit: (changes) => this.count("commit", commit(changes)),
      find: (ids) => this.count("find", store.find(ids)),
      payloads: (seqs) => this.count("payloads", store.payloads(seqs)),
      list: (query) => this.count("list", store.list(query)),
      listEnded: (query) => this.count("listEnded", store.listEnded(query)),
      addNotes: (...given) => this.count("addNotes", store.addNotes(...given)),
      listNotes: (query) => this.count("listNotes", store.listNotes(query)),
      prune: (request) => this.count("prune", store.prune(request)),
      countPrunable: (request) => this.count("countPrunable", store.countPrunable(request)),
    };
  }

  private count<Result>(name: keyof StoreService, call: Effect.Effect<Result, TurngateError>) {
    return Effect.suspend(() => {
      this.calls.push(name);
      this.inFlight++;
      return Effect.ensuring(
        Effect.promise(async () => this.gates.get(name)?.()).pipe(
          Effect.zipRight(this.fault === name ? failure : call),
        ),
        Effect.sync(() => this.inFlight--),
      );
    });
  }
}
