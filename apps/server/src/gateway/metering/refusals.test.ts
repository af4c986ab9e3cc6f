import { expect, test } from "vitest";
import { answer, CHAT, serveGateway, USAGE } from "../../testing/provider.ts";

const SOON = { "retry-after-ms": "1" };
const limited = (response) => answer(response, 429, { error: { message: "Slow down" } }, SOON);
const overloaded = (response) => answer(response, 529, { error: { message: "Overloaded" } }, SOON);
const noCredit = (response) => answer(response, 429, { error: { code: "insufficient_quota" } });
const inStream = (response) =>
  response.writeHead(200, { "content-type": "text/event-stream" }).end('data: {"error":{"code":429}}\n\n');

test.each([
  ["five 429s", 5, limited, 1],
  ["three overloads", 3, overloaded, 1],
  ["a 429 that no wait will fix", 1, noCredit, 1],
  ["a 429 inside a stream", 1, inStream, 1],
  ["429s among many calls", 12, limited, 8],
])("case 109: history, the report and the metrics agree on %s", async (_, refusals, refuse, calls) => {
  const gate = await serveGateway((response, _call, number) =>
    number <= refusals ? refuse(response) : answer(response, 200, USAGE),
  );
  await Promise.all(Array.from({ length: calls }, () => gate.call(CHAT)));
  const total = (rows) => rows.reduce((sum, { rateLimited }) => sum + rateLimited, 0);
  const history = total(await gate.reach("ended", calls));
  const report = total((await gate.client("GET", "/v1/report")).body.sections.find(({ name }) => name === "p").levels);
  const text = await (await fetch(`${gate.url}/metrics`, { headers: gate.headers })).text();
  const metrics = Number(/^turngate_gateway_rate_limits_total\{.*\} (\d+)$/m.exec(text)?.[1]);
  expect({ history, report, metrics }).toEqual({ history: refusals, report: refusals, metrics: refusals });
});
