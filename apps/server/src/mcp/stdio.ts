import { finished } from "node:stream/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Transport } from "@turngate/contracts";
import { byAncestors, bySession } from "./caller.ts";
import { makeMcpServer } from "./tools.ts";
import { ToolWaits } from "./waits.ts";

/** Serves this process's standard streams until the input ends or `stop` aborts, then resumes every waiting caller. */
export async function serveMcpOverStdio(
  transport: Transport,
  callerId: string | undefined,
  stop: AbortSignal,
): Promise<void> {
  const waits = new ToolWaits(transport);
  const findCaller = bySession(transport, async () => callerId ?? byAncestors(transport));
  const connection = serveStdio(() => makeMcpServer({ transport, waits, findCaller }));
  await finished(process.stdin, { signal: stop, writable: false }).catch(() => undefined);
  await waits.close();
  await connection.close();
}
