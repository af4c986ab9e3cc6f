export { StandInHost } from "@turngate/host";
export {
  Admission,
  type AdmissionOptions,
  type AdmissionService,
  applyStartSettings,
  layer,
  type ServiceOptions,
  serviceLayer,
} from "./admission.ts";
export { asTurngateError } from "./errors.ts";
export { killOrdered, pauseOrdered } from "./holders/kills.ts";
export { Lookout } from "./holders/lookout.ts";
export { sampleHost } from "./holders/sampler.ts";
export { ManualClock } from "./loop/manual-clock.ts";
export { Machine, type MachineService, machineLayer } from "./machine.ts";
export { processesNamedBy } from "./origin.ts";
