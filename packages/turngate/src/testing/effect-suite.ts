// One suite for both services. `#effect` is the version under test.

import { spawn } from "node:child_process";
import { api, NodeSDK, tracing } from "@opentelemetry/sdk-node";
import { describe, expect, it, onTestFinished } from "vitest";
import * as Cause from "#effect/Cause";
import type * as Context from "#effect/Context";
import * as Deferred from "#effect/Deferred";
import * as Effect from "#effect/Effect";
import * as Fiber from "#effect/Fiber";
import * as Stream from "#effect/Stream";
import type * as Service from "../effect.ts";
import { serve, tempDir, untilAborted } from "./harness.ts";

interface Subject {
  service: typeof Service;
  fork: typeof Effect.fork;
  Greeting: Context.Tag<string, string>;
}

export function describeEffectService(name: string, subject: Subject): void {
  describe.each(["embedded", "remote"])(`the service for ${name}, %s`, (kind) => suite(kind, subject));

  it("fails the remote layer when there is no server", async () => {
    const { Turngate, layerRemote } = subject.service;
    const opening = Effect.provide(Turngate, layerRemote({ dataDir: tempDir() }));
    expect(await Effect.runPromise(Effect.flip(opening))).toMatchObject({ code: "unreachable" });
  });
}

function suite(kind: string, { service, fork, Greeting }: Subject): void {
  const { currentTurn, layer, layerRemote, Turngate, TurngateError } = service;

  async function withService<A, E>(use: (gate: Service.TurngateService) => Effect.Effect<A, E>) {
    const dataDir = tempDir();
    const settings = { maxRunningTurns: 1 };
    if (kind === "remote") await serve(dataDir, settings);
    const provided = kind === "remote" ? layerRemote({ dataDir }) : layer({ dataDir, settings });
    return Effect.runPromise(Effect.provide(Effect.flatMap(Turngate, use), provided));
  }

  it("runs tools beside a full cap, and interrupting one that waits gives up its place", () =>
    withService((gate) =>
      gate.run({}, (turn) =>
        Effect.gen(function* () {
          yield* gate.updateSettings({ maxRunningTools: 1 });
          const own = yield* turn.tool({}, Effect.succeed);
          expect(own).toMatchObject({ kind: "tool", parentId: turn.id });
          yield* gate.tool({}, () =>
            Effect.gen(function* () {
              const waits = yield* Deferred.make<void>();
              const onWait = () => Effect.runSync(Deferred.succeed(waits, undefined));
              const fiber = yield* fork(turn.tool({ id: "second", onWait }, Effect.succeed));
              yield* Deferred.await(waits);
              yield* Fiber.interrupt(fiber);
            }),
          );
          expect(yield* gate.get("second")).toMatchObject({ outcome: "cancelled", startedAt: null });
        }),
      ),
    ));

  it("retries a request and its turn, each by its own retry, and gives up at maxAttempts", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const attempts = yield* gate.run({}, (turn) =>
          turn.request({ provider: "p" }, (call) => {
            if (turn.attempt === 1) return turn.retry({ retryAfterMs: 0 });
            if (call.attempt === 1) return call.retry({ retryAfterMs: 1 });
            return Effect.as(call.setUsage({ inputTokens: 3 }), [turn.attempt, call.attempt]);
          }),
        );
        expect(attempts).toEqual([2, 2]);
        const spent = gate.request({ maxAttempts: 2 }, (call) => call.retry({ retryAfterMs: 0, cause: "busy" }));
        expect(yield* Effect.flip(spent)).toMatchObject({ code: "attempts_exhausted", cause: "busy" });
        expect(yield* gate.status()).toMatchObject({ running: 0, waiting: 0 });
      }),
    ));

  it("runs work in the caller's context, and records how it ended", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const greeted = gate.run({}, (turn) => Effect.map(Greeting, (word) => `${word} ${turn.state}`));
        expect(yield* Effect.provideService(greeted, Greeting, "hello")).toBe("hello running");
        expect(yield* Effect.flip(gate.run({}, () => Effect.fail("mine")))).toBe("mine");
        yield* Effect.exit(gate.run({}, () => Effect.die("defect")));
        expect((yield* gate.list()).turns.map((turn) => turn.outcome)).toEqual(["completed", "failed", "failed"]);
      }),
    ));

  it("gives back the place or the slot when interrupted", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const started = yield* Deferred.make<void>();
        const work = () => Effect.andThen(Deferred.succeed(started, undefined), Effect.never);
        const running = yield* fork(gate.run({}, work));
        yield* Deferred.await(started);
        const waiting = yield* fork(gate.run({}, work));
        yield* Effect.repeat(gate.status(), { until: (status) => status.waiting === 1 });
        yield* Fiber.interrupt(waiting);
        yield* Fiber.interrupt(running);
        expect((yield* gate.list()).turns).toMatchObject([
          { outcome: "cancelled", attempt: 1 },
          { outcome: "cancelled", attempt: 0 },
        ]);
      }),
    ));

  it("runs a batch with the caller's services, and empties the queue when interrupted", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const batch = gate.batch([0, 1], {}, (item) => (item === 0 ? Greeting : Effect.fail("mine")));
        expect(yield* Effect.provideService(batch, Greeting, "hi")).toMatchObject([
          { value: "hi" },
          { reason: "mine" },
        ]);
        const fiber = yield* fork(gate.batch([1, 2, 3], {}, () => Effect.never));
        yield* Effect.repeat(gate.status(), { until: (status) => status.waiting === 2 });
        yield* Fiber.interrupt(fiber);
        expect(yield* gate.status()).toMatchObject({ running: 0, waiting: 0 });
      }),
    ));

  it("fails with TurngateError", () =>
    withService((gate) =>
      Effect.gen(function* () {
        expect(yield* Effect.flip(gate.get("nobody"))).toBeInstanceOf(TurngateError);
        yield* gate.submit();
        const late = gate.run({ waitTimeoutMs: 10 }, () => Effect.succeed("ran"));
        expect(yield* Effect.catchTag(late, "TurngateError", (error) => Effect.succeed(error.code))).toBe("expired");
      }),
    ));

  it("delegates and suspends, with a worker that has the caller's services", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const heard: string[] = [];
        const worker = yield* gate.work("helper", (turn) =>
          Effect.map(Greeting, (word) => heard.push(`${word} ${turn.payload}`)),
        );
        const results = yield* gate.run({}, (turn) =>
          Effect.all([
            turn.delegate({}, (child) => Effect.succeed(child.parentId === turn.id)),
            turn.delegate({ worker: "helper", payload: "you" }),
            turn.suspend({}, gate.get(turn.id)),
            gate.get(turn.id),
          ]),
        );
        expect(results).toMatchObject([true, { outcome: "completed" }, { state: "suspended" }, { state: "running" }]);
        expect(heard).toEqual(["hello you"]);
        yield* worker.drain();
      }).pipe(Effect.scoped, Effect.provideService(Greeting, "hello")),
    ));

  it("adopts a turn whose process outlived its worker, with the caller's services", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const agent = spawn("sleep", ["600"]);
        onTestFinished(() => void agent.kill("SIGKILL"));
        const [registered, over] = [yield* Deferred.make<void>(), yield* Deferred.make<void>()];
        const first = yield* gate.work("w", (turn) =>
          turn
            .registerProcess(agent.pid as number)
            .pipe(
              Effect.andThen(Deferred.succeed(registered, undefined)),
              Effect.andThen(Deferred.await(over)),
              Effect.uninterruptible,
            ),
        );
        yield* gate.submit({ id: "old", worker: "w" });
        yield* Deferred.await(registered);
        yield* first.close();
        const seen: unknown[] = [];
        yield* gate.work("w", () => Effect.void, {
          onSurvivor: ({ pid, adopt }) => adopt(({ id }) => Effect.map(Greeting, (word) => seen.push(id, pid, word))),
        });
        expect(yield* gate.wait("old", { until: "end" })).toMatchObject({ outcome: "completed", attempt: 1 });
        expect(seen).toEqual(["old", agent.pid, "hello"]);
        yield* Deferred.succeed(over, undefined);
      }).pipe(Effect.scoped, Effect.provideService(Greeting, "hello")),
    ));

  it("cancels a worker's child when interrupted, which interrupts its handler", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const started = yield* Deferred.make<void>();
        yield* gate.work("helper", () => Effect.andThen(Deferred.succeed(started, undefined), Effect.never));
        const parent = yield* fork(gate.run({}, (turn) => turn.delegate({ worker: "helper" })));
        yield* Deferred.await(started);
        yield* Fiber.interrupt(parent);
        expect((yield* gate.list()).turns.map((turn) => turn.outcome)).toEqual(["cancelled", "cancelled"]);
      }).pipe(Effect.scoped),
    ));

  it("keeps the current turn on the fiber, and from a worker's handlers and fibers that outlive it", () =>
    withService((gate) =>
      Effect.gen(function* () {
        yield* gate.updateSettings({ maxRunningTurns: 2 });
        const tenant = gate.request({}, (call) => Effect.succeed(call.tenant));
        const [over, handled] = [yield* Deferred.make<void>(), yield* Deferred.make<string | null>()];
        const later = yield* gate.run({ tenant: "acme" }, (turn) =>
          Effect.gen(function* () {
            expect([yield* currentTurn, yield* tenant]).toEqual([turn, "acme"]);
            yield* gate.work("w", () => Effect.flatMap(tenant, (name) => Deferred.succeed(handled, name)));
            yield* gate.submit({ worker: "w", tenant: "other" });
            expect(yield* Deferred.await(handled)).toBe("other");
            return yield* fork(Effect.andThen(Deferred.await(over), Effect.all([currentTurn, tenant])));
          }),
        );
        yield* Deferred.succeed(over, undefined);
        expect(yield* Fiber.join(later)).toEqual([undefined, null]);
      }).pipe(Effect.scoped),
    ));

  it("fails a run that timed out, interrupts its work at the eviction, and records a failure's message", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const cleaned = yield* Deferred.make<void>();
        const hung = Effect.ensuring(Effect.never, Deferred.succeed(cleaned, undefined));
        const evicted = gate.run({ idleTimeoutMs: 20, stopGraceMs: 0 }, (turn) => Effect.andThen(turn.touch(), hung));
        expect(yield* Effect.flip(evicted)).toMatchObject({ code: "timed_out" });
        yield* Deferred.await(cleaned);
        const late = gate.run({ runTimeoutMs: 20 }, ({ id }) => gate.wait(id, { until: "stop" }));
        expect(yield* Effect.flip(late)).toMatchObject({ code: "timed_out" });
        expect(yield* Effect.flip(gate.run({ id: "a" }, () => Effect.fail("No luck")))).toBe("No luck");
        expect((yield* gate.get("a")).endReason).toEqual({ code: "error", message: "No luck" });
      }).pipe(Effect.scoped),
    ));

  it("edits, reorders and cancels a thread's waiting turns", () =>
    withService((gate) =>
      Effect.gen(function* () {
        for (const id of ["a", "b", "c"]) yield* gate.submit({ id, threadId: "t" });
        yield* gate.update("c", { label: "edited" });
        yield* gate.move("c", { before: "b" });
        yield* gate.finish("a");
        expect(yield* gate.touch("c")).toMatchObject({ state: "running", label: "edited" });
        expect(yield* Effect.flip(gate.cancel("c", { ifWaiting: true }))).toMatchObject({ code: "wrong_state" });
        expect(yield* gate.cancelThread("t")).toEqual({ threadId: "t", changed: 2 });
      }),
    ));

  it("streams events until interrupted", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const first = yield* Deferred.make<string>();
        const reader = yield* fork(Stream.runForEach(gate.events(), ({ type }) => Deferred.succeed(first, type)));
        expect(yield* Deferred.await(first)).toBe("snapshot");
        yield* Fiber.interrupt(reader);
      }),
    ));

  it("holds the slot, and the interruption, until the work's finalizers have ended", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const ways = [
          (work) => gate.run({}, work),
          (work) => gate.run({ runTimeoutMs: 600_000 }, work),
          (work) => gate.batch([1], {}, work),
        ];
        for (const way of ways) {
          const [started, cleaning, cleaned] = yield* Effect.all([Deferred.make(), Deferred.make(), Deferred.make()]);
          const finalizer = Effect.andThen(Deferred.succeed(cleaning, undefined), Deferred.await(cleaned));
          const work = Effect.andThen(Deferred.succeed(started, undefined), Effect.never);
          const running = yield* fork(way(() => Effect.ensuring(work, finalizer)));
          yield* Deferred.await(started);
          let isOver = false;
          const interruption = yield* fork(Effect.map(Fiber.interrupt(running), () => (isOver = true)));
          yield* Deferred.await(cleaning);
          const during = [(yield* gate.status()).running, isOver];
          yield* Deferred.succeed(cleaned, undefined);
          yield* Fiber.join(interruption);
          expect([...during, (yield* gate.status()).running]).toEqual([1, false, 0]);
        }
      }),
    ));

  it("runs a turn's batch as blocking children, at a cap of one", () =>
    withService((gate) =>
      gate.run({}, (turn) =>
        Effect.gen(function* () {
          const batch = turn.batch([1, 2], {}, (item, child) =>
            Effect.map(Effect.all([Greeting, currentTurn]), ([word, own]) => [
              word,
              item,
              own === child,
              child.parentId,
            ]),
          );
          expect(yield* Effect.provideService(batch, Greeting, "hi")).toMatchObject([
            { value: ["hi", 1, true, turn.id] },
            { value: ["hi", 2, true, turn.id] },
          ]);
          expect(yield* gate.get(turn.id)).toMatchObject({ state: "running" });
        }),
      ),
    ));

  it("gives a fetch whose calls belong to the turn that asked for it", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const provider = async () => Response.json({ usage: { prompt_tokens: 3, completion_tokens: 4 } });
        const call = Effect.flatMap(gate.fetch({ provider: "openai", fetch: provider }), (fetch) =>
          Effect.promise(async () => {
            const init = { method: "POST", body: JSON.stringify({ model: "m", messages: [] }) };
            await (await fetch("http://127.0.0.1/v1/chat/completions", init)).text();
          }),
        );
        yield* gate.run({ id: "chat", tenant: "acme" }, () => call);
        yield* call;
        const { turns } = yield* Effect.repeat(gate.list({ kind: "request" }), {
          until: (page) => page.turns.every(({ state }) => state === "ended"),
        });
        expect(turns.map(({ parentId, tenant }) => `${parentId} ${tenant}`).sort()).toEqual(["chat acme", "null null"]);
        expect(turns[0].usage).toMatchObject({ inputTokens: 3, outputTokens: 4 });
        expect(yield* Effect.flip(gate.fetch({ provider: "" }))).toMatchObject({ code: "invalid_request" });
      }),
    ));

  it("joins the fiber's trace, and runs all work inside its turn's span", () => {
    const sdk = new NodeSDK({
      spanProcessors: [new tracing.NoopSpanProcessor()],
      metricReaders: [],
      logRecordProcessors: [],
      autoDetectResources: false,
    });
    sdk.start();
    onTestFinished(async () => {
      await sdk.shutdown();
      for (const part of [api.trace, api.context, api.propagation, api.metrics]) part.disable();
    });
    return withService((gate) =>
      Effect.gen(function* () {
        const seen: { turn: string; parent: string }[] = [];
        const note = (turn) =>
          Effect.useSpan("step", ({ traceId, parent }) =>
            Effect.sync(() =>
              seen.push({ turn: turn.traceparent, parent: `00-${traceId}-${parent.value?.spanId}-01` }),
            ),
          );
        yield* Effect.withSpan(gate.work("helper", note), "startup");
        const traceId = yield* Effect.gen(function* () {
          yield* gate.run({}, (turn) =>
            Effect.all([
              note(turn),
              turn.request({}, note),
              turn.tool({}, note),
              turn.delegate({ worker: "helper" }),
              turn.batch([1], {}, (_, item) => note(item)),
            ]),
          );
          yield* gate.wait((yield* gate.submit({ worker: "helper" })).id, { until: "end" });
          return (yield* Effect.currentSpan).traceId;
        }).pipe(Effect.withSpan("chat"));
        expect(seen.map(({ parent }) => parent)).toEqual(seen.map(({ turn }) => turn));
        expect(new Set(seen.map(({ turn }) => turn)).size).toBe(6);
        expect(seen.filter(({ turn }) => !turn.includes(traceId))).toEqual([]);
      }).pipe(Effect.scoped),
    );
  });

  it("runs the handler of a turn without a trace outside the span that started the worker", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const parent = yield* Deferred.make<string>();
        const handler = () => Effect.useSpan("step", (span) => Deferred.succeed(parent, span.parent._tag));
        yield* Effect.withSpan(gate.work("helper", handler), "startup");
        yield* gate.submit({ worker: "helper" });
        expect(yield* Deferred.await(parent)).toBe("None");
      }).pipe(Effect.scoped),
    ));

  it("leaves a defect a defect, even when it is another turn's timeout", () =>
    withService((gate) =>
      Effect.gen(function* () {
        for (const defect of [new Error("A bug"), new TurngateError("timed_out", "Another turn timed out")]) {
          for (const options of [{}, { runTimeoutMs: 600_000 }]) {
            const dying = gate.run(options, (turn) => turn.request({}, () => Effect.die(defect)));
            const cause = yield* Effect.flip(Effect.sandbox(Effect.orElseSucceed(dying, () => "a failure")));
            expect(Cause.squash(cause)).toBe(defect);
          }
        }
      }),
    ));

  it("fails with timed_out when the work dies of its own turn's signal", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const late = gate.run({ runTimeoutMs: 20 }, ({ signal }) => Effect.promise(() => untilAborted(signal)));
        expect(yield* Effect.flip(late)).toMatchObject({ code: "timed_out" });
      }),
    ));

  it("gives a cancel its code: in a waiting run, a running one's signal, and an item of a batch", () =>
    withService((gate) =>
      Effect.gen(function* () {
        const stopped = gate.run({}, ({ id, signal }) =>
          Effect.gen(function* () {
            const waiting = yield* fork(Effect.flip(gate.run({ id: "waiting" }, Effect.succeed)));
            yield* Effect.repeat(gate.status(), { until: (status) => status.waiting === 1 });
            yield* gate.cancel("waiting");
            expect(yield* Fiber.join(waiting)).toMatchObject({ code: "cancelled" });
            yield* gate.cancel(id);
            yield* Effect.tryPromise({ try: () => untilAborted(signal), catch: (reason) => reason });
          }),
        );
        expect(yield* Effect.flip(stopped)).toMatchObject({ code: "cancelled" });
        const results = yield* gate.batch([1], {}, (_, { id }) => Effect.andThen(gate.cancel(id), Effect.never));
        expect(results).toMatchObject([{ reason: { code: "cancelled" } }]);
      }),
    ));
}
