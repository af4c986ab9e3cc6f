import { type GateEvent, withWholeTurns } from "@turngate/contracts";
import { hasCode, retryStream } from "@turngate/gate";
import { transportWith } from "../transport.ts";

/** What a tab hears: an event, that the stream has broken and is being opened again, or that the token is refused. */
export type News = GateEvent | { type: "broken" } | { type: "refused" };

/** Reads the server's events through any outage, until the signal aborts or the token is refused. */
export async function readStream(token: string, hear: (news: News) => void, signal: AbortSignal): Promise<void> {
  const transport = transportWith(() => token);
  const open = (): AsyncIterable<GateEvent> =>
    withWholeTurns(transport.stream("events", { order: true, clock: true }, signal));
  const policy = { persists: () => !signal.aborted, isRetryable: (error: unknown) => !hasCode(error, "unauthorized") };
  const whileBroken = (ms: number): Promise<void> => {
    hear({ type: "broken" });
    return new Promise((resolve) => setTimeout(resolve, ms));
  };
  try {
    for await (const event of retryStream(open, policy, whileBroken)) if (!signal.aborted) hear(event);
  } catch {
    if (!signal.aborted) hear({ type: "refused" });
  }
}
