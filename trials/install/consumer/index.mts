import { type Gate, openGate } from "turngate";

const gate: Gate = await openGate({ dataDir: "./embedded", settings: { maxRunningTurns: 1 } });
const turn = await gate.run({ threadId: "index" }, ({ id }) => gate.get(id));
console.log(turn.state);
await gate.close();

// @ts-expect-error Types that had decayed to `any` would let this through.
turn.state satisfies number;
