import type { IncomingMessage } from "node:http";
import { type Transport, TurngateError } from "@turngate/contracts";
import { type Gate, hasCode } from "@turngate/gate";
import { type Owner, ownerAfter, refuseIfBudgetIsSpent } from "@turngate/providers";
import { poolsOf } from "../headers.ts";

/** Its body stays unread while it waits, and the server gives a request only a minute to arrive. */
const WAIT_MS = 30_000;

interface Upload {
  request: IncomingMessage;
  provider: string;
  findOwner(): Promise<Owner>;
  account: string;
  leaseMs: number;
  /** Aborts when the caller leaves, the request is stopped or the server closes. */
  call: AbortController;
  /** Streams it upstream and relays the reply. Resolves to whether it was served whole. */
  send(): Promise<boolean>;
}

/** Gates an upload that is too large to hold. It is streamed once it has a slot, so it cannot be sent twice. */
export async function gateUpload(gate: Gate, transport: Transport, upload: Upload): Promise<void> {
  const { request, provider, account, leaseMs, call, send } = upload;
  const unserved = new Error("The upstream did not serve the upload");
  const pools = poolsOf(request);
  const sendAs = async (owner: Owner): Promise<void> => {
    const options = { provider, pools, account, leaseMs, waitTimeoutMs: WAIT_MS, signal: call.signal, ...owner };
    try {
      await gate.request({ ...options, onWait: refuseIfBudgetIsSpent }, async ({ signal }) => {
        signal.addEventListener("abort", () => call.abort(signal.reason));
        if (!(await send())) throw unserved;
      });
    } catch (cause) {
      if (cause === unserved) return;
      if (!hasCode(cause, "expired")) return sendAs(await ownerAfter(transport, cause, owner));
      throw new TurngateError("queue_full", `${provider} has no room, and so large an upload cannot wait: try again`);
    }
  };
  await sendAs(await upload.findOwner());
}
