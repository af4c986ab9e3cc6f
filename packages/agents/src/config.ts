import type { Hook } from "./agent.ts";

export function valueAt(value: unknown, ...path: readonly (string | number)[]): unknown {
  return path.reduce<unknown>(
    (inner, key) =>
      typeof inner === "object" && inner !== null && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    value,
  );
}

/** A hook in the shape that several agents share. */
export function handlerInSeconds({ timeoutMs, statusMessage }: Hook, command: string): object {
  return { type: "command", command, timeout: timeoutMs / 1000, ...(statusMessage && { statusMessage }) };
}
