import type * as Types from "../host.ts";
import { decoderOf } from "./decoding/decoder.ts";
import { HostReport, Origin } from "./generated.ts";

export const decodeHostReport = decoderOf<Types.HostReport>(HostReport);
export const decodeOrigin = decoderOf<Types.Origin>(Origin);
