export { isOwnUserAt, mayBeOwnBrowserAt } from "./connections.ts";
export { type Diagnosis, diagnose } from "./diagnosis.ts";
export { eachProcess, type Peer, processAt, turnProcessOf } from "./linux/peers.ts";
export { openSensors } from "./open-sensors.ts";
export { isBeyondCaller } from "./processes/owners.ts";
export { openProcesses, processes } from "./processes/processes.ts";
export type { FollowedTree, Measurement, Processes, SensorOptions, Sensors, Watch } from "./sensors.ts";
export { StandInHost } from "./stand-in/host.ts";
