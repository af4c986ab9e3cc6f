// The mock provider or a bare pass-through proxy, in a process of its own. It ends with its parent.
import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { startMockProvider } from "../../gateway/mock-provider.mjs";

async function startProxy({ upstream }) {
  const agent = new Agent({ keepAlive: true });
  const { hostname, port } = new URL(upstream);
  const server = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const forwarded = request({ hostname, port, path, method, headers, agent }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}` };
}

const [role, options] = process.argv.slice(2);
const peer = await { mock: startMockProvider, proxy: startProxy }[role](JSON.parse(options));
process.on("message", () => process.send(peer.counts)).on("disconnect", () => process.exit());
process.send(peer.url);
