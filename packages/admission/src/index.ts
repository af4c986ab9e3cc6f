export { Admission, type AdmissionOptions, type AdmissionService, layer } from "./admission.ts";
