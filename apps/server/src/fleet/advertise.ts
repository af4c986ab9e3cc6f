import { travelsInClear } from "@turngate/contracts";
import { invalid } from "@turngate/contracts/schemas";

/** The name by which a fleet's other servers will call this one, which it must therefore answer to. */
export function advertisedNames(advertise: string | undefined, plainHttp = false): string[] {
  if (advertise === undefined) return [];
  if (!/^https?:\/\/[^@?#]+$/.test(advertise) || !URL.canParse(advertise)) {
    throw invalid(["advertise"], "must be an http or https URL without credentials, such as https://10.0.0.5:7718");
  }
  if (travelsInClear(advertise) && !plainHttp) {
    throw invalid(
      ["advertise"],
      "would have the operator's token cross the network in clear: give an https URL, or add --plain-http on a network that you trust",
    );
  }
  return [new URL(advertise).hostname];
}
