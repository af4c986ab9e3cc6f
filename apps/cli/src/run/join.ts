import { messageOf, parseTraceparent, TurngateError, type TurnSpec } from "@turngate/contracts";
import { type Gate, hasCode, isOutage, LONGEST_TIMER_MS, retry } from "@turngate/gate";
import { say } from "../terminal/output.ts";
import { gatewayEnv, type TurnEnv } from "./gateway-env.ts";
import { type Notices, noticesFor } from "./notices.ts";
import { connectAsChild, parentOf } from "./parent.ts";

/** How long a server is waited for that is known to be on its way back. */
const RESTART_MS = 30_000;
/** A server that answers is given this long beyond the wait timeout, which may be 0, to do so. */
const ANSWER_MS = 15_000;

interface Joined {
  gate: Gate;
  /** With what it takes from a run around it. */
  spec: TurnSpec;
  notices: Notices;
  turnEnv: TurnEnv;
  /** How long the server was away. */
  awayMs: number;
}

/**
 * All that `run` and `batch` ask of the server before they submit. A missing server is waited for until the wait timeout.
 * With none it is an error at once, unless the server says that it is in trouble, or a run around this one had it.
 */
export async function join(own: TurnSpec, dataDir: string | undefined): Promise<Joined> {
  const { waitTimeoutMs } = own;
  const outerId = process.env.TURNGATE_TURN_ID;
  const beganMs = performance.now();
  let patienceMs = waitTimeoutMs ?? (outerId ? RESTART_MS : 0);
  let outage: unknown;
  const expired = (): TurngateError =>
    new TurngateError("expired", `The wait timeout has passed. ${messageOf(outage ?? "The server does not answer")}`);

  const attempt = async (): Promise<Joined> => {
    const gate = await connectAsChild(dataDir);
    const spec = {
      ...own,
      traceparent: parseTraceparent(process.env.TRACEPARENT),
      ...(await parentOf(gate, dataDir, own)),
    };
    const notices = await noticesFor(gate, spec);
    const turnEnv = await gatewayEnv(gate, spec.provider, dataDir);
    return { gate, spec, notices, turnEnv, awayMs: outage ? Math.round(performance.now() - beganMs) : 0 };
  };
  const isRetryable = (error: unknown): boolean => {
    if (!isOutage(error)) return false;
    if (waitTimeoutMs === undefined && !hasCode(error, "unreachable")) patienceMs = RESTART_MS;
    if (outage === undefined && patienceMs > 0) say(`Waiting for the server. ${messageOf(error)}`);
    outage = error;
    return true;
  };
  const joined = retry(attempt, { isRetryable, persists: () => performance.now() - beganMs < patienceMs });
  if (waitTimeoutMs === undefined) return joined;
  return new Promise((resolve, reject) => {
    // A gate that has connected bears an outage for a time of its own.
    setTimeout(() => reject(expired()), Math.min(waitTimeoutMs + ANSWER_MS, LONGEST_TIMER_MS)).unref();
    joined.then(resolve, (error) => reject(isOutage(error) ? expired() : error));
  });
}
