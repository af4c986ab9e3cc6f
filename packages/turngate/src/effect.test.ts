import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as FiberRef from "effect/FiberRef";
import { expect, it } from "vitest";
import * as service from "./effect.ts";
import { describeEffectService } from "./testing/effect-suite.ts";
import { tempDir } from "./testing/harness.ts";

describeEffectService("Effect 3", { service, fork: Effect.fork, Greeting: Context.GenericTag<string>("Greeting") });

it("keeps what work with a timeout did to its fiber's references", async () => {
  const program = Effect.gen(function* () {
    const [gate, ref] = [yield* service.Turngate, yield* FiberRef.make(0)];
    yield* gate.run({ runTimeoutMs: 600_000 }, () => FiberRef.set(ref, 1));
    return yield* FiberRef.get(ref);
  });
  const provided = Effect.provide(Effect.scoped(program), service.layer({ dataDir: tempDir() }));
  expect(await Effect.runPromise(provided)).toBe(1);
});
