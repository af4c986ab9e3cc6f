import { messageOf, TurngateError } from "@turngate/contracts";

export function toTurngateError(cause: unknown): TurngateError {
  return cause instanceof TurngateError ? cause : new TurngateError("internal", messageOf(cause), { cause });
}
