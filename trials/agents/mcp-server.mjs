// An MCP server that holds some memory. Its one tool runs the program that it was given: mcp-server.mjs [PROGRAM ARG...]
import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";

const [program, ...args] = process.argv.slice(2);
globalThis.held = Buffer.alloc(60 * 2 ** 20, 1);

const tool = { name: "consult", description: "Asks", inputSchema: { type: "object", properties: {} } };
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "helper", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ ...tool, annotations: { readOnlyHint: true } }] }),
  "tools/call"() {
    const { stdout, stderr } = spawnSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
    return { content: [{ type: "text", text: stdout || stderr }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = METHODS[method]?.(params);
  const reply = result ? { result } : { error: { code: -32_601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
