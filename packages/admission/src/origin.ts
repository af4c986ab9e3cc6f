import type { Input, OperationName, Origin } from "@turngate/contracts";
import { asTurngateError } from "./errors.ts";
import type { MachineService } from "./machine.ts";

/** Finds the process that a call names. A pid means something only on the machine whose server took the call. */
export function processesNamedBy<Name extends OperationName>(
  { processes }: MachineService,
  name: Name,
  input: Input<Name>,
): Promise<Omit<Origin, "host">> | undefined {
  const { pid } = input as { pid?: number };
  if (pid === undefined) return undefined;
  const found =
    name === "owner"
      ? processes.ancestorsOf(pid).then((line) => ({ line }))
      : processes.identify(pid).then((process) => ({ process }));
  return found.catch((cause) => {
    throw asTurngateError(cause);
  });
}
