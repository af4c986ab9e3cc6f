import { pipeline } from "node:stream/promises";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Transport } from "@turngate/contracts";
import { readJsonObject } from "../http/body.ts";
import { whenClientLeaves } from "../http/replies.ts";
import { headerText } from "../http/request-headers.ts";
import type { Exchange } from "../http/router.ts";
import { bySession } from "./caller.ts";
import { makeMcpServer } from "./tools.ts";
import { ToolWaits } from "./waits.ts";

export interface McpOverHttp {
  /** Ends the response itself. */
  handle(exchange: Exchange): Promise<void>;
  close(): Promise<void>;
}

export function serveMcpOverHttp(transport: Transport): McpOverHttp {
  const waits = new ToolWaits(transport);
  const handler = createMcpHandler(({ requestInfo }) => {
    const callerId = headerText(requestInfo?.headers.get("x-turngate-turn"));
    const findCaller = bySession(transport, async () => callerId);
    return makeMcpServer({ transport, waits, findCaller, gone: requestInfo?.signal });
  });

  return {
    async handle({ request, response }: Exchange): Promise<void> {
      const parsedBody = await readJsonObject(request);
      const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
      const gone = whenClientLeaves(response);
      const asked = new Request("http://localhost/mcp", { method: "POST", headers, signal: gone });
      const reply = await handler.fetch(asked, { parsedBody });
      response.writeHead(reply.status, Object.fromEntries(reply.headers));
      // Once the head is out, a broken stream can only be shown by dropping the connection, which this does.
      if (reply.body !== null) await pipeline(reply.body, response, { signal: asked.signal }).catch(() => undefined);
      response.end();
    },
    async close(): Promise<void> {
      await waits.close();
      await handler.close();
    },
  };
}
