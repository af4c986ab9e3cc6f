import { existsSync } from "node:fs";
import { HOOK_BOUNDS, HOOK_PATH, type HookCall, type HookLine } from "@turngate/agents";
import { messageOf, TurngateError } from "@turngate/contracts";
// By subpath, or every hook would load the whole gate.
import { createLocator, defaultDataDir } from "@turngate/gate/discovery";
import type { Outage } from "./outage.ts";
import { hangUp, sendOnce } from "./send-once.ts";

export const SILENCE_MS = 3 * HOOK_BOUNDS.heartbeatMs;
const SILENCE_IN_OUTAGE_MS = 1000;
/** A server that goes away during a wait is given this long to come back, before the hook starts one. */
const RESTART_MS = 5000;
/** How long a hook that was waiting goes on calling a server that is away. */
const WAIT_RETRIED_MS = 30_000;
/** The same for the end of an answer, which frees the slot. The agent stands still meanwhile. */
const STOP_RETRIED_MS = 10_000;
const RETRY_MS = 250;
const CLI = process.argv[1] as string;

/** One call. Resolves with the last line of its reply. */
async function post(
  call: HookCall,
  dataDir: string | undefined,
  silenceMs: number,
  onWait: (message: string) => void,
): Promise<HookLine> {
  const { url, token } = createLocator({ dataDir }).find();
  const silence = new AbortController();
  let timer = setTimeout(() => silence.abort(), silenceMs);
  try {
    const { status, body } = await sendOnce({
      method: "POST",
      url: url + HOOK_PATH,
      headers: { authorization: `Bearer ${token}`, connection: "close" },
      body: JSON.stringify(call),
      signal: silence.signal,
    });
    const decoder = new TextDecoder();
    let rest = "";
    for await (const chunk of body) {
      const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const { isDone, refusal, note, waiting, error }: HookLine = JSON.parse(line);
        if (isDone) return { refusal, note };
        if (error !== undefined) throw new Error(error);
        if (waiting !== undefined) onWait(waiting);
        clearTimeout(timer);
        timer = setTimeout(() => silence.abort(), SILENCE_MS);
      }
    }
    throw status === 200 ? hangUp() : new Error(JSON.parse(rest).detail);
  } catch (cause) {
    if (silence.signal.aborted) throw new Error(`The server at ${url} does not answer`, { cause });
    const isDown = /^(ECONNREFUSED|ECONNRESET|EPIPE)$/.test((cause as NodeJS.ErrnoException).code ?? "");
    throw isDown ? new TurngateError("unreachable", `Cannot reach ${url}: ${messageOf(cause)}`) : cause;
  } finally {
    clearTimeout(timer);
  }
}

/** Tells the server of an event, and waits for as long as it says. A wait, and a `stop`, outlast a restart. */
export async function deliver(
  call: HookCall,
  dataDir: string | undefined,
  { hasBegun, isRecent }: Outage,
  show?: (reason: string) => void,
): Promise<HookLine> {
  const isOurs = dataDir !== undefined || !process.env.TURNGATE_URL;
  let mayStart = isOurs && !isRecent && call.type !== "end" && call.type !== "close";
  let wasWaiting = false;
  let lostAtMs: number | undefined;
  let startFailure: unknown;
  const onWait = (message: string): void => {
    show?.(message);
    wasWaiting = true;
    [lostAtMs, startFailure, mayStart] = [undefined, undefined, isOurs];
  };
  for (;;) {
    try {
      return await post(call, dataDir, isRecent ? SILENCE_IN_OUTAGE_MS : SILENCE_MS, onWait);
    } catch (error) {
      // Such a server is not coming back, and a new one would bring back what the user has deleted.
      const removed = wasWaiting && isOurs && [dataDir ?? defaultDataDir(), CLI].find((path) => !existsSync(path));
      if (removed) throw new Error(`${removed} has been removed`, { cause: error });
      lostAtMs ??= performance.now();
      const awayMs = performance.now() - lostAtMs;
      const isDown = error instanceof TurngateError && error.code === "unreachable";
      if (mayStart && isDown && (!wasWaiting || awayMs > RESTART_MS)) {
        mayStart = false;
        const { ensureServer } = await import("../background/detach.ts");
        // A server that cannot be started from here, such as a fleet's, may still come back by itself.
        startFailure = await ensureServer(dataDir).then(
          () => undefined,
          (cause) => cause,
        );
        if (startFailure === undefined) continue;
      }
      const owesStop = call.type === "stop" && isDown && !hasBegun;
      const retriedMs = wasWaiting ? WAIT_RETRIED_MS : owesStop ? STOP_RETRIED_MS : 0;
      if (awayMs >= retriedMs) throw startFailure ?? error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
