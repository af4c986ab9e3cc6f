import type { Send } from "@turngate/gate";

/** On `node:http`, because `fetch` would add half again to the memory of every waiting `run`. */
export const send: Send = ({ method, url, headers, body, signal }) =>
  new Promise((resolve, reject) => {
    const client = url.startsWith("https:")
      ? process.getBuiltinModule("node:https")
      : process.getBuiltinModule("node:http");
    client
      .request(url, { method, headers, signal }, (reply) => resolve({ status: reply.statusCode ?? 0, body: reply }))
      .on("error", reject)
      .end(body);
  });
