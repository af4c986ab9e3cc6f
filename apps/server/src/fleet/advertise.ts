import { invalid } from "@turngate/contracts/schemas";

/** The name by which a fleet's other servers will call this one, which it must therefore answer to. */
export function advertisedNames(advertise: string | undefined): string[] {
  if (advertise === undefined) return [];
  if (!/^https?:\/\/[^@?#]+$/.test(advertise) || !URL.canParse(advertise)) {
    throw invalid(["advertise"], "must be an http or https URL without credentials, such as http://10.0.0.5:7717");
  }
  return [new URL(advertise).hostname];
}
