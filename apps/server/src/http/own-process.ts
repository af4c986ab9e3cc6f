import { TurngateError } from "@turngate/contracts";
import { isBeyondCaller } from "@turngate/host";
import { isLocalCaller } from "./local-caller.ts";
import type { Exchange } from "./router.ts";

const forbidden = (message: string): TurngateError => new TurngateError("forbidden", message, { field: "pid" });

/** A turn that times out has its process killed, so a client may register only one that it could kill itself. */
export async function mayRegister({ request, role }: Exchange, pid: number): Promise<boolean> {
  return role === "operator" || !(await isBeyondCaller(request.socket, pid));
}

export async function checkOwnProcess(exchange: Exchange, pid: unknown): Promise<void> {
  if (!isLocalCaller(exchange.request)) {
    throw forbidden("pid would name a process of the server's machine, not yours: leave it out, or call over loopback");
  }
  if (typeof pid === "number" && !(await mayRegister(exchange, pid))) {
    throw forbidden(
      "pid is not known to be your user's process: name one of your own, or use the token in operator.token",
    );
  }
}
