import { createNoopMeter, metrics } from "@opentelemetry/api";
import { openGate } from "turngate";

const scopes = new Set<string>();
metrics.setGlobalMeterProvider({
  getMeter(name) {
    scopes.add(name);
    return createNoopMeter();
  },
});
const gate = await openGate({ dataDir: "./measured" });
const state = await gate.run({}, (turn) => turn.state);
await gate.close();
console.log(scopes.has("turngate") ? state : "The program's own provider was never asked for a meter");
