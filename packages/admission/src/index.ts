export {
  Admission,
  type AdmissionOptions,
  type AdmissionService,
  layer,
  type ServiceOptions,
  serviceLayer,
} from "./admission.ts";
export { asTurngateError } from "./command.ts";
export { Machine, type MachineService, machineLayer } from "./machine.ts";
export { sampleHost } from "./sampler.ts";
