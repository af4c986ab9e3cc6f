import type { Turn } from "@turngate/contracts";

const withoutStartNow = <Shown extends Pick<Turn, "canStartNow">>(shown: Shown): Shown =>
  shown.canStartNow ? { ...shown, canStartNow: false } : shown;

/** A reply or an event as a client gets it, who may start no turn now. Readers share events, so it makes a copy. */
export function asClientSees<Output extends object>(output: Output): Output {
  if ("canStartNow" in output) return withoutStartNow(output as unknown as Turn) as Output;
  if ("turn" in output) return { ...output, turn: withoutStartNow(output.turn as Turn) };
  if ("turns" in output && Array.isArray(output.turns)) return { ...output, turns: output.turns.map(withoutStartNow) };
  if ("causes" in output && Array.isArray(output.causes))
    return { ...output, causes: output.causes.map(withoutStartNow) };
  return output;
}
