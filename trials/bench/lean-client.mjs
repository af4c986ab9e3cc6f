import { Agent, request } from "node:http";

const CALL_TIMEOUT_MS = 90_000;

/** A keep-alive client that does as little as it can, since it shares the cores with what it measures. */
export function connect(url, token) {
  const { hostname, port } = new URL(url);
  const agent = new Agent({ keepAlive: true, timeout: CALL_TIMEOUT_MS });
  const plain = { authorization: `Bearer ${token}` };
  const waiting = { ...plain, prefer: "wait=30" };
  const call = (method, path, body, headers = plain) =>
    new Promise((resolve, reject) => {
      const outgoing = request({ method, hostname, port, path, headers, agent }, (reply) => {
        let json = "";
        reply.on("data", (chunk) => (json += chunk)).on("error", reject);
        reply.on("end", () => (reply.statusCode < 300 ? resolve(JSON.parse(json)) : reject(new Error(json))));
      });
      outgoing.on("timeout", () => outgoing.destroy(new Error(`No answer to ${path}`))).on("error", reject);
      outgoing.end(JSON.stringify(body));
    });
  return {
    call,
    async runTurn(threadId) {
      let turn = await call("POST", "/v1/turns", { threadId }, waiting);
      while (turn.state === "waiting") turn = await call("POST", `/v1/turns/${turn.id}/wait`, {});
      if (turn.state !== "running") throw new Error(`A turn was ${turn.state} when it should have started.`);
      await call("POST", `/v1/turns/${turn.id}/finish`, {});
    },
    /** Resolves to the event stream, unread. */
    openEvents: () =>
      new Promise((resolve, reject) => {
        request({ hostname, port, path: "/v1/events", headers: plain, agent }, resolve).on("error", reject).end();
      }),
    disconnect: () => agent.destroy(),
  };
}
