import { startIdleTimer } from "../calls/idle.ts";
import type { Repeat } from "../calls/retry-budget.ts";
import { isReset, Unanswered } from "../calls/unanswered.ts";

export type Fetch = typeof globalThis.fetch;

export interface Outgoing {
  provider: string;
  idleTimeoutMs: number | undefined;
  send(signal: AbortSignal): Promise<Response>;
}

export interface Fetched {
  response: Response;
  /** Must be read, or `discard` called. */
  chunks: AsyncIterable<Uint8Array>;
  /** Aborts when the call is ended, or has been idle for too long. */
  signal: AbortSignal;
  discard(): void;
}

/** `fetch` hides the system's code in a nested cause. Any failure but a dropped connection stays as an SDK knows it. */
function explain(error: unknown, provider: string, repeat: Repeat): unknown {
  const code = ((error as Error | undefined)?.cause as NodeJS.ErrnoException | undefined)?.code ?? "";
  if (!isReset(code)) return error;
  // `fetch` does not say how much had left, so the call is taken to have been read.
  return new Unanswered({ provider, proxy: undefined, code, wasSent: true, isRepeat: repeat.isSpent });
}

/** Sends a call once, and resolves with the head of its reply. `call` ends it at any stage, and so does the idle timeout. */
export async function fetchOnce(outgoing: Outgoing, call: AbortSignal, repeat: Repeat): Promise<Fetched> {
  call.throwIfAborted();
  const { provider } = outgoing;
  const controller = new AbortController();
  const { signal } = controller;
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const release = (): void => {
    clearTimeout(idle);
    call.removeEventListener("abort", abort);
  };
  const end = (reason?: unknown): void => {
    release();
    controller.abort(reason);
    // For a `fetch` that does not heed its signal.
    reader?.cancel(reason).catch(() => undefined);
  };
  const abort = (): void => end(call.reason);
  const idle = startIdleTimer(provider, outgoing.idleTimeoutMs, end);
  call.addEventListener("abort", abort);

  async function* read(): AsyncGenerator<Uint8Array> {
    try {
      for (;;) {
        idle.refresh();
        const chunk = (await reader?.read())?.value;
        signal.throwIfAborted();
        if (chunk === undefined) return;
        yield chunk;
      }
    } finally {
      release();
      reader?.cancel().catch(() => undefined);
    }
  }

  try {
    const response = await outgoing.send(signal);
    reader = response.body?.getReader();
    signal.throwIfAborted();
    return { response, chunks: read(), signal, discard: () => end() };
  } catch (error) {
    const cause = signal.aborted ? signal.reason : explain(error, provider, repeat);
    end(cause);
    throw cause;
  }
}
