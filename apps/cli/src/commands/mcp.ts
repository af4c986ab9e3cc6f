import { serveMcpOverStdio } from "@turngate/server/mcp";
import { defineCommand } from "../arguments.ts";
import { CONNECTION_FLAGS, withTransport } from "../connection.ts";

export const command = defineCommand(
  {
    name: "mcp",
    usage: ["[OPTIONS]"],
    description: "Serves MCP on standard input and output. TURNGATE_TURN_ID names the caller's turn.",
    flags: CONNECTION_FLAGS,
    operands: "none",
  },
  async (flags) => {
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
    const callerId = process.env.TURNGATE_TURN_ID || undefined;
    await withTransport(flags, (transport) => serveMcpOverStdio(transport, callerId, stop.signal));
    return 0;
  },
);
