import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import { TurngateError } from "@turngate/contracts";

/** What makes two calls the same. */
export type CallIdentity = readonly (string | Buffer)[];

/** A call in the gateway, which may outlive the connection that brought it. */
export interface WaitingCall {
  /** Settles when the call is over. */
  done: Promise<void>;
  /** Ends the call. */
  stop: AbortController;
  identity(): CallIdentity;
  call: {
    /** Whether it has waited this long, and waits still. */
    hasWaitedFor(ms: number): boolean;
    /** Keeps it from starting. */
    setAside(): void;
    /** Puts it back in line, to be answered here. */
    resume(response: ServerResponse): void;
  };
}

/** One HTTP request and its response. */
export interface Exchange {
  /** Ends the call that it brought. */
  stop: AbortController;
  /** Called when the caller leaves or the server closes. It stops the call, unless the call's place in line is kept. */
  end(reason: TurngateError): void;
}

export interface PlaceOptions {
  /** A caller that hangs up after this long is taken to have timed out. Default: 30 s. */
  keepPlaceAfterMs?: number;
  /** How long its place is then kept. Default: 90 s. */
  keepPlaceForMs?: number;
}

/** Half the shortest timeout that any of the agents has. */
const KEEP_AFTER_MS = 30_000;
/** Twice the longest pause between an agent's tries. */
const KEEP_FOR_MS = 90_000;

function keyOf(identity: CallIdentity): string {
  return identity.reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256")).digest("base64");
}

/** Keeps the places of callers that time out while they wait, for when they send the same call again. */
export class Places {
  readonly #options: PlaceOptions;
  readonly #kept = new Map<string, { place: WaitingCall; timer: NodeJS.Timeout }>();
  #isClosed = false;

  constructor(options: PlaceOptions) {
    this.#options = options;
  }

  /** The place that was kept for this call, if any. It is back in line. */
  reclaim(identity: () => CallIdentity, response: ServerResponse): WaitingCall | undefined {
    const place = this.#kept.size === 0 ? undefined : this.#take(keyOf(identity()));
    place?.call.resume(response);
    return place;
  }

  /** Settles when the call is over, or when its caller has left and its place is kept. */
  attend(place: WaitingCall, exchange: Exchange): Promise<void> {
    const { done, stop } = place;
    return new Promise((resolve, reject) => {
      exchange.end = (reason) => (this.#keep(place) ? resolve() : stop.abort(reason));
      done.then(resolve, (cause) => reject(stop.signal.aborted ? stop.signal.reason : cause));
    });
  }

  close(reason: TurngateError): void {
    this.#isClosed = true;
    for (const key of this.#kept.keys()) this.#take(key)?.stop.abort(reason);
  }

  #keep(place: WaitingCall): boolean {
    const { keepPlaceAfterMs = KEEP_AFTER_MS, keepPlaceForMs = KEEP_FOR_MS } = this.#options;
    if (this.#isClosed || !place.call.hasWaitedFor(keepPlaceAfterMs)) return false;
    const key = keyOf(place.identity());
    if (this.#kept.has(key)) return false;
    const giveUp = (): void => {
      if (this.#kept.get(key)?.place === place)
        this.#take(key)?.stop.abort(new TurngateError("cancelled", "The caller left"));
    };
    this.#kept.set(key, { place, timer: setTimeout(giveUp, keepPlaceForMs) });
    place.done.then(giveUp, giveUp);
    place.call.setAside();
    return true;
  }

  #take(key: string): WaitingCall | undefined {
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    clearTimeout(kept?.timer);
    return kept?.place;
  }
}
