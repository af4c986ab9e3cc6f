import { connectGate, type Gate } from "turngate/client";

const gate: Gate = await connectGate();
const turn = await gate.run({ threadId: "client" }, ({ id }) => gate.get(id));
console.log(turn.state);
await gate.close();

// @ts-expect-error Types that had decayed to `any` would let this through.
turn.state satisfies number;
