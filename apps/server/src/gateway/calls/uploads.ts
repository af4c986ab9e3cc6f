import type { IncomingMessage } from "node:http";
import { TurngateError } from "@turngate/contracts";
import { type Gate, hasCode } from "@turngate/gate";
import { ownHeader } from "../../http/request-headers.ts";
import { parsePools } from "../quotas.ts";
import type { Owner, Owners } from "./owners.ts";

/** Its body stays unread while it waits, and the server gives a request only a minute to arrive. */
const WAIT_MS = 30_000;

interface Upload {
  request: IncomingMessage;
  provider: string;
  turnId: string | undefined;
  account: string;
  leaseMs: number;
  /** Aborts when the caller leaves, the request is stopped or the server closes. */
  call: AbortController;
  /** Streams it upstream and relays the reply. Resolves to whether it was served whole. */
  send(): Promise<boolean>;
}

/** Gates an upload that is too large to hold. It is streamed once it has a slot, so it cannot be sent twice. */
export async function gateUpload(gate: Gate, owners: Owners, upload: Upload): Promise<void> {
  const { request, provider, turnId, account, leaseMs, call, send } = upload;
  const unserved = new Error("The upstream did not serve the upload");
  const pools = parsePools(ownHeader(request, "pools"));
  const sendAs = async (owner: Owner): Promise<void> => {
    const options = { provider, pools, account, leaseMs, waitTimeoutMs: WAIT_MS, signal: call.signal, ...owner };
    try {
      await gate.request(options, async ({ signal }) => {
        signal.addEventListener("abort", () => call.abort(signal.reason));
        if (!(await send())) throw unserved;
      });
    } catch (cause) {
      if (cause === unserved) return;
      if (!hasCode(cause, "expired")) return sendAs(await owners.after(cause, owner));
      throw new TurngateError("queue_full", `${provider} has no room, and so large an upload cannot wait: try again`);
    }
  };
  await sendAs(await owners.of(request, provider, turnId));
}
