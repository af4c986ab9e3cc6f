import * as Effect from "effect/Effect";
import { layer, Turngate } from "turngate/effect4";

const program = Effect.flatMap(Turngate, (gate) => gate.run({ threadId: "effect" }, ({ id }) => gate.get(id)));
const turn = await Effect.runPromise(Effect.provide(program, layer({ dataDir: "./layered" })));
console.log(turn.state);

// @ts-expect-error Types that had decayed to `any` would let this through.
turn.state satisfies number;
