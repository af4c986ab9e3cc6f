import type { HeaderValues } from "../replies/header-values.ts";
import type { Repeat } from "./retry-budget.ts";

export type CallerHeaders = Record<string, string | string[] | number | undefined>;

/** A reply that is ready for a caller: a provider's refusal, or an error of turngate's. */
export interface WholeReply {
  status: number;
  headers: CallerHeaders;
  bytes: Buffer;
}

/** A provider's reply, of which only the head has been read. It is then either relayed or read from `chunks`. */
export interface UpstreamReply {
  status: number;
  /** They describe the body as `chunks` and `relay` give it. */
  headers: HeaderValues;
  headersForCaller(): CallerHeaders;
  chunks(): AsyncIterable<Uint8Array>;
  /** Closes it, so that `chunks` throws. */
  discard(): void;
  /** Sends it on to the caller, and shows each chunk to `copy`. Resolves to whether it came whole. */
  relay(copy: (chunk: Uint8Array) => void): Promise<boolean>;
}

/** How one call travels between its caller and its provider. This is all that differs between the gateway and `gate.fetch`. */
export interface Channel {
  hasCallerLeft(): boolean;
  /** Sends the call, and resolves with the head of the reply. A dropped connection must reject with `Unanswered`. */
  send(repeat: Repeat, hasWaited: boolean): Promise<UpstreamReply>;
  answer(reply: WholeReply): void;
}
