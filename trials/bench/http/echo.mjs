// A bare JSON echo, in a process of its own. It ends with its parent.
import { createServer } from "node:http";

const server = createServer((incoming, outgoing) => {
  let json = "";
  incoming.on("data", (chunk) => (json += chunk));
  incoming.on("end", () => {
    outgoing.setHeader("content-type", "application/json").end(JSON.stringify(JSON.parse(json)));
  });
});
// Its connections must outlast the other servers' rounds.
server.keepAliveTimeout = 60_000;
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on("disconnect", () => process.exit());
