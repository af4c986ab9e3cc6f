import type { Changes, TurngateError, TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import * as FastCheck from "effect/FastCheck";
import type * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { expect, onTestFinished, test, vi } from "vitest";
import { type EndedQuery, type RecordQuery, Store, type StoreService } from "../store.ts";
import { changes, ended, range, waiting, withProgress } from "./records.ts";

type StoreLayer = Layer.Layer<Store, TurngateError>;

export const run = Effect.runPromise;

export function failure(effect: Effect.Effect<unknown, TurngateError>): Promise<TurngateError> {
  return run(Effect.flip(effect));
}

/** Opens a store until `close` or the end of the test. */
export async function open(layer: StoreLayer): Promise<StoreService & { close(): Promise<void> }> {
  const runtime = ManagedRuntime.make(layer);
  onTestFinished(() => runtime.dispose());
  return { ...(await runtime.runPromise(Store)), close: () => runtime.dispose() };
}

/** What the memory store must do too. */
export function listSuite(empty: () => StoreLayer): void {
  const seqsIn = (store: StoreService) => async (query: Partial<RecordQuery>) =>
    (await run(store.list({ afterSeq: 0, limit: 99, ...query }))).map((turn) => turn.seq);

  test("the turns of a period are those that ended in it or after, and were submitted in it or before", async () => {
    const store = await open(empty());
    const label = '\0"submittedWallMs":0';
    const lived = (seq: number, from: number, to: number, kind?: "tool" | "request") =>
      ended(withProgress(waiting(seq, { kind }), { submittedWallMs: from, label }), to);
    const turns = [lived(1, 1, 9), lived(2, 1, 99), lived(3, 12, 15), lived(4, 14, 15), lived(5, 21, 22), waiting(6)];
    await run(store.commit(changes({ added: [...turns, lived(7, 12, 13, "tool"), lived(8, 12, 13, "request")] })));
    const seqs = async (more: Partial<EndedQuery>) =>
      (await run(store.listEnded({ kind: "turn", fromWallMs: 10, toWallMs: 20, limit: 9, ...more }))).map(
        ({ seq }) => seq,
      );
    expect(await seqs({ limit: 2 })).toEqual([2, 4]);
    expect(await seqs({ before: { wallMs: 15, seq: 4 } })).toEqual([3]);
    expect(await seqs({ kind: "tool" })).toEqual([7]);
  });

  test("the timeline's notes are read by period, and go when they are old or history is", async () => {
    const store = await open(empty());
    const page = (atWallMs: number) => ({ atWallMs, fromWallMs: atWallMs - 10, json: `[${atWallMs}]` });
    const read = (more = {}) =>
      run(store.listNotes({ fromWallMs: 0, toWallMs: 99, beforeWallMs: 99, limit: 9, ...more }));
    for (const atWallMs of [10, 20, 30, 40, 40]) await run(store.addNotes(page(atWallMs), 0));
    expect(await read({ fromWallMs: 15.5, toWallMs: 25 })).toEqual([30, 20].map(page));
    expect(await read({ beforeWallMs: 40, limit: 1 })).toEqual([page(30)]);
    await run(store.addNotes(page(50), 15));
    expect(await read()).toEqual([50, 40, 30, 20].map(page));
    await run(store.commit(changes({ added: [ended(waiting(1), 30)] })));
    await run(store.prune({ part: "turns", endedBeforeWallMs: 45, keep: 9 }));
    expect(await read()).toEqual([page(50)]);
  });

  test("a payload can be replaced, or given later", async () => {
    const store = await open(empty());
    await run(store.commit(changes({ added: [waiting(1), waiting(2)], payloads: [[1, "1"]] })));
    const payloads: Changes["payloads"] = [
      [1, "null"],
      [2, "2"],
    ];
    await run(store.commit(changes({ payloads })));
    expect(await run(store.payloads([1, 2]))).toEqual(payloads);
  });

  test("list filters by parent, caller, provider, tenant, kind, priority and outcome, as they stand now", async () => {
    const store = await open(empty());
    const seqs = seqsIn(store);
    const tenant = `a'"\0`;
    const first = withProgress(waiting(1), { tenant, priority: "background" });
    const child = withProgress(waiting(2, { parentId: "turn-1" }), { tenant });
    const call = waiting(3, { callerId: "turn-1", kind: "request", provider: "a" });
    const tool = ended(waiting(4, { parentId: "turn-1", kind: "tool" }), 5);
    await run(store.commit(changes({ added: [first, child, call, tool] })));
    expect(await seqs({ parentId: "turn-1" })).toEqual([2, 4]);
    expect(await seqs({ parentId: "turn-1", state: "waiting" })).toEqual([2]);
    expect(await seqs({ tenant, newestFirst: true })).toEqual([2, 1]);
    expect(await seqs({ tenant: "a" })).toEqual([]);
    expect(await seqs({ kind: "turn" })).toEqual([1, 2]);
    expect(await seqs({ kind: "request", priority: "normal" })).toEqual([3]);
    expect(await seqs({ priority: "background" })).toEqual([1]);
    expect(await seqs({ callerId: "turn-1", provider: "a" })).toEqual([3]);
    expect(await seqs({ state: "live" })).toEqual([1, 2, 3]);
    expect(await seqs({ state: "live", parentId: "turn-1" })).toEqual([2]);
    await run(store.commit(changes({ updated: [withProgress(call, { route: { provider: "b" } })] })));
    expect([await seqs({ provider: "a" }), await seqs({ provider: "b" })]).toEqual([[], [3]]);

    const failed = withProgress(ended(child, 6), { outcome: "failed", priority: "interactive" });
    await run(store.commit(changes({ updated: [withProgress(first, { priority: undefined }), failed] })));
    expect(await seqs({ priority: "normal" })).toEqual([1, 3, 4]);
    expect(await seqs({ outcome: "failed", priority: "interactive" })).toEqual([2]);
    expect(await seqs({ outcome: "completed" })).toEqual([4]);
  });

  test("a search is for plain text in the label, the thread or the id, in either case", async () => {
    const store = await open(empty());
    const seqs = seqsIn(store);
    const labels = ["100% Été", "snake_case", `it's "ΟΔΟΣΑ"`, "a\\b*[c]?", "Straße\nx\0\ud800😀"];
    const added = [
      ...labels.map((label, at) => waiting(at + 1, { label })),
      waiting(6, { threadId: "Chat", worker: "zz" }),
    ];
    await run(store.commit(changes({ added })));
    const found = {
      1: ["%", "0% éTÉ"],
      2: ["_", "E_C"],
      3: ["'", '"', "οδος"],
      4: ["\\", "*", "[c]?"],
      5: ["STRASSE", "\nX\0\ud800", "😀"],
      6: ["chat", "TURN-6"],
    };
    for (const [seq, searches] of Object.entries(found)) {
      for (const search of searches) expect(await seqs({ search }), search).toEqual([Number(seq)]);
    }
    for (const search of ["1%é", "sn_ke", "zz", "label", "waiting", "chat\nturn", "' OR 1=1 --"]) {
      expect(await seqs({ search }), search).toEqual([]);
    }
    expect(await seqs({ search: "" })).toHaveLength(6);
  });

  test("a search can ask for a whole label, thread or id, or for the rest", async () => {
    const store = await open(empty());
    const seqs = seqsIn(store);
    const specs = [{ threadId: "Chat-1" }, { threadId: "chat-10" }, { label: "chat-1" }, { label: "a\nchat-1" }];
    await run(store.commit(changes({ added: [...specs.map((spec, at) => waiting(at + 1, spec)), waiting(10)] })));
    expect(await seqs({ search: "chat-1", isExact: true })).toEqual([1, 3]);
    expect(await seqs({ search: "chat-1", isExact: false })).toEqual([2, 4]);
    expect(await seqs({ search: "turn-1", isExact: true })).toEqual([1]);
  });

  test("requests fold under a known parent or caller, and no other is lost", async () => {
    const store = await open(empty());
    const seqs = seqsIn(store);
    const added = [
      waiting(1),
      ended(waiting(2), 5),
      waiting(3),
      waiting(4, { kind: "request", parentId: "turn-1" }),
      ended(waiting(5, { kind: "request", callerId: "turn-2" }), 5),
      waiting(6, { kind: "request", callerId: "nobody" }),
      waiting(7, { kind: "request", callerId: "turn-6" }),
      waiting(8, { kind: "tool", callerId: "turn-3" }),
    ];
    await run(store.commit(changes({ added })));
    expect(await seqs({ foldRequests: true })).toEqual([1, 2, 3, 6, 7, 8]);
    expect(await seqs({ foldRequests: true, state: "ended" })).toEqual([2]);
    expect(await seqs({ hasRequests: true })).toEqual([1, 2]);
  });

  test("a search sees an updated label in place of the first", async () => {
    const store = await open(empty());
    const seqs = seqsIn(store);
    const old = (seq: number): TurnRecord => waiting(seq, { label: "old" });
    await run(
      store.commit(changes({ added: [old(1), old(2), old(3), old(4), withProgress(old(5), { label: "new" })] })),
    );
    const updated = [
      withProgress(old(1), { label: "new" }),
      withProgress(old(2), { label: null }),
      ended(old(3), 5),
      ended(withProgress(old(4), { label: "new" }), 5),
    ];
    await run(store.commit(changes({ updated })));
    expect(await seqs({ search: "old" })).toEqual([3]);
    expect(await seqs({ search: "new" })).toEqual([1, 4, 5]);
    expect(await seqs({ search: "turn-2" })).toEqual([2]);
  });
}

/** What every engine must do. `empty` gives the layer of a new store; building it again reopens the same data. */
export function storeSuite(empty: () => StoreLayer): void {
  test("live turns and entries survive reopening; ended turns are found but not loaded", async () => {
    const layer = empty();
    const first = await open(layer);
    expect(await run(first.load)).toEqual({ turns: [], entries: [] });
    await run(first.commit(changes({ added: [waiting(3), waiting(1), waiting(2)], entries: [["a", 1]] })));
    await run(first.commit(changes({ updated: [ended(waiting(2), 5.5)], entries: [["b", { c: [null] }]] })));
    await run(first.commit(changes({ entries: [["a", null]] })));
    await first.close();
    expect((await failure(first.load)).code).toBe("storage_failed");

    const second = await open(layer);
    expect(await run(second.load)).toEqual({ turns: [waiting(1), waiting(3)], entries: [["b", { c: [null] }]] });
    expect(await run(second.find(["turn-2", "none", "turn-1"]))).toEqual([waiting(1), ended(waiting(2), 5.5)]);
  });

  test("a load of several pages is whole, and the process does other work meanwhile", async () => {
    const store = await open(empty());
    const turns = range(1, 2000).map((seq) => waiting(seq));
    const entries = range(1, 1001).map((seq): [string, number] => [`"é${seq}`, seq]);
    await run(store.commit(changes({ added: turns, entries })));
    const meanwhile = vi.fn();
    setImmediate(meanwhile);
    const loaded = await run(store.load);
    expect(meanwhile).toHaveBeenCalled();
    expect(loaded.turns).toEqual(turns);
    expect(loaded.entries.toSorted((a, b) => Number(a[1]) - Number(b[1]))).toEqual(entries);
  });

  test("many turns are written, changed and loaded whole, in order", async () => {
    const count = 1003;
    const store = await open(empty());
    const turns = range(1, 2 * count).map((seq) => waiting(seq, seq % 3 === 0 ? {} : { label: `\n${seq >> 2}` }));
    await run(store.commit(changes({ added: turns })));
    const updated = turns.map((turn) =>
      turn.seq % 2 === 0
        ? ended(turn, turn.seq + 0.5)
        : { ...turn, progress: { ...turn.progress, attempt: turn.seq >> 3, yielded: [`${turn.seq}`] } },
    );
    await run(store.commit(changes({ updated })));
    expect((await run(store.load)).turns).toEqual(updated.filter(({ seq }) => seq % 2 === 1));
    expect(await run(store.list({ afterSeq: 0, limit: 3000 }))).toEqual(updated);
    expect(await run(store.prune({ part: "turns", endedBeforeWallMs: 0, keep: 3000 }))).toEqual({
      count,
      oldestEndedWallMs: 2.5,
    });
  });

  test("what a record inherits is not stored", async () => {
    const store = await open(empty());
    const spec = Object.assign(Object.create({ helper() {} }), { label: "own" });
    await run(store.commit(changes({ added: [waiting(1, spec)] })));
    expect((await run(store.load)).turns).toEqual([waiting(1, { label: "own" })]);
  });

  test("any text comes back exactly", async () => {
    const store = await open(empty());
    const texts = ["a\0b", "a\0c", "\ud800", "\udc00x", "😀é\u2028", `'"\\\n\u007f`, "null", "1", '{"a":1}', "\\u0041"];
    for (const [index, text] of texts.entries()) {
      const added = { ...waiting(index + 1, { threadId: text, label: text }), id: text };
      const turn = { ...added, progress: { ...added.progress, host: text, startedAtMs: 0.1 + 0.2 } };
      const json = JSON.stringify({ [text]: text }, null, 1);
      await run(store.commit(changes({ added: [added], payloads: [[turn.seq, json]], entries: [[text, text]] })));
      await run(store.commit(changes({ updated: [turn] })));
      expect(await run(store.find([text]))).toEqual([turn]);
      expect(await run(store.list({ threadId: text, afterSeq: 0, limit: 9 }))).toEqual([turn]);
      expect(await run(store.payloads([turn.seq]))).toEqual([[turn.seq, json]]);
    }
    expect(new Map((await run(store.load)).entries)).toEqual(new Map(texts.map((text) => [text, text])));
    await run(store.commit(changes({ added: [waiting(99)], payloads: [[99, '"\ud800"']] })));
    expect((await run(store.payloads([99]))).map(([, json]) => JSON.parse(json))).toEqual(["\ud800"]);
  });

  test("a commit that fails writes nothing, and the next one works", async () => {
    const store = await open(empty());
    await run(store.commit(changes({ added: [waiting(1)], payloads: [[1, "1"]] })));
    const added = [waiting(2), { ...waiting(4), id: "turn-1" }];
    const sameId = changes({ added, updated: [ended(waiting(1), 2)], payloads: [[1, "2"]] });
    expect((await failure(store.commit(sameId))).code).toBe("storage_failed");
    expect(await run(store.payloads([1]))).toEqual([[1, "1"]]);
    await run(store.commit(changes({ added: [waiting(3)] })));
    expect((await run(store.load)).turns).toEqual([waiting(1), waiting(3)]);
  });

  listSuite(empty);

  test("list filters and pages by seq", async () => {
    const store = await open(empty());
    const added = [
      ended(waiting(1, { threadId: "a" }), 9),
      waiting(2, { threadId: "b", worker: "w" }),
      waiting(3, { threadId: "a", worker: "w" }),
      ended(waiting(4), 2),
    ];
    await run(store.commit(changes({ added })));
    const seqs = async (query: Partial<RecordQuery>): Promise<number[]> =>
      (await run(store.list({ afterSeq: 0, limit: 10, ...query }))).map((turn) => turn.seq);
    expect(await seqs({ afterSeq: 1, limit: 2 })).toEqual([2, 3]);
    expect(await seqs({ newestFirst: true, beforeSeq: 4, limit: 2 })).toEqual([3, 2]);
    expect(await seqs({ newestFirst: true, state: "ended" })).toEqual([4, 1]);
    expect(await seqs({ state: "ended" })).toEqual([1, 4]);
    expect(await seqs({ state: "waiting" })).toEqual([2, 3]);
    expect(await seqs({ state: "running" })).toEqual([]);
    expect(await seqs({ threadId: "a", worker: "w" })).toEqual([3]);
  });

  test("any list agrees with a filter over what was committed", async () => {
    const store = await open(empty());
    const added = range(1, 30).map((seq) => {
      const turn = waiting(seq, { threadId: `t${seq % 2}`, ...(seq % 5 < 2 && { worker: "w" }) });
      return seq % 3 === 0 ? ended(turn, 100 - seq) : turn;
    });
    await run(store.commit(changes({ added })));
    const queries = FastCheck.record(
      {
        state: FastCheck.constantFrom("waiting", "running", "ended"),
        threadId: FastCheck.constantFrom("t0", "t1"),
        worker: FastCheck.constant("w"),
        afterSeq: FastCheck.nat(20),
        beforeSeq: FastCheck.nat(40),
        newestFirst: FastCheck.boolean(),
        limit: FastCheck.integer({ min: 1, max: 12 }),
      },
      { requiredKeys: ["afterSeq", "limit"] },
    );
    await FastCheck.assert(
      FastCheck.asyncProperty(queries, async (query) => {
        const matches = added
          .filter(({ seq }) => seq > query.afterSeq && seq < (query.beforeSeq ?? Infinity))
          .filter(({ progress }) => progress.state === (query.state ?? progress.state))
          .filter(
            ({ spec }) =>
              spec.threadId === (query.threadId ?? spec.threadId) && spec.worker === (query.worker ?? spec.worker),
          );
        if (query.newestFirst) matches.reverse();
        expect(await run(store.list(query))).toEqual(matches.slice(0, query.limit));
      }),
    );
  });

  test("a list settles when the store closes under it, and fails afterwards", async () => {
    const store = await open(empty());
    const list = store.list({ afterSeq: 0, limit: 9 });
    const during = run(Effect.catchAll(list, ({ code }) => Effect.succeed(code)));
    await store.close();
    expect([[], "storage_failed"]).toContainEqual(await during);
    expect((await failure(list)).code).toBe("storage_failed");
  });

  test("prune goes by age and by count, takes payloads along, and spares live turns", async () => {
    const store = await open(empty());
    const prune = (endedBeforeWallMs: number, keep: number) =>
      run(store.prune({ part: "turns", endedBeforeWallMs, keep }));
    expect(await prune(0, 0)).toEqual({ count: 0, oldestEndedWallMs: null });
    const added: TurnRecord[] = [waiting(1), ...range(2, 4).map((seq) => ended(waiting(seq), 100 - seq * 10))];
    await run(store.commit(changes({ added, payloads: added.map(({ seq }) => [seq, "{}"]) })));
    expect(await prune(60, 10)).toEqual({ count: 3, oldestEndedWallMs: 60 });
    expect(await prune(0, 1)).toEqual({ count: 1, oldestEndedWallMs: 80 });
    expect((await run(store.payloads(range(1, 5)))).map(([seq]) => seq)).toEqual([1, 2]);
    expect(await prune(1000, 0)).toEqual({ count: 0, oldestEndedWallMs: null });
    expect((await run(store.load)).turns).toEqual([waiting(1)]);
  });

  test("cases 114 and 115: each part of the history is counted and pruned apart, and a count deletes nothing", async () => {
    const store = await open(empty());
    const kinds = ["turn", "request", "tool", "turn", "request"] as const;
    const added = kinds.map((kind, index) => waiting(index + 1, { kind }));
    await run(store.commit(changes({ added })));
    const turns = { part: "turns", endedBeforeWallMs: 0, keep: 2 } as const;
    const others = { ...turns, part: "requestsAndTools" } as const;
    for (const request of [turns, others]) expect(await run(store.prune(request))).toMatchObject({ count: 0 });
    await run(store.commit(changes({ updated: added.map((turn) => ended(turn, turn.seq)) })));
    const asked = [
      turns,
      others,
      { ...others, endedBeforeWallMs: 3.5 },
      { ...turns, keep: 0 },
      { ...turns, keep: 2 ** 50 },
    ];
    expect(await run(Effect.forEach(asked, store.countPrunable))).toEqual([0, 1, 2, 2, 0]);
    expect(await run(store.prune(turns))).toEqual({ count: 2, oldestEndedWallMs: 1 });
    expect(await run(store.prune(others))).toEqual({ count: 2, oldestEndedWallMs: 3 });
    expect((await run(store.list({ afterSeq: 0, limit: 9 }))).map(({ seq }) => seq)).toEqual([1, 3, 4, 5]);
  });

  test("one prune deletes a bounded number of turns", async () => {
    const store = await open(empty());
    await run(store.commit(changes({ added: range(1, 1500).map((seq) => ended(waiting(seq), seq)) })));
    const { count, oldestEndedWallMs } = await run(store.prune({ part: "turns", endedBeforeWallMs: 1e9, keep: 0 }));
    expect(count).toBeGreaterThanOrEqual(500);
    expect(count).toBeLessThan(1500);
    expect(oldestEndedWallMs).toBe(1501 - count);
  });
}
