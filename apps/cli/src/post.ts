import { text } from "node:stream/consumers";
import { isJsonObject, messageOf } from "@turngate/contracts";
import { createLocator } from "@turngate/gate";
import { checkVersion, sendAsCommand, withTransport } from "./connection.ts";

const TIMEOUT_MS = 15_000;

function parseObject(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json);
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** Posts, once, to a route that the gate has no method for. Gives the server's address, and one field of its answer. */
export async function post(
  dataDir: string | undefined,
  path: string,
  body: object,
  field: string,
): Promise<{ url: string; answer: string }> {
  await withTransport({ "data-dir": dataDir }, checkVersion);
  const { url, token } = createLocator({ dataDir }).find();
  const reply = await sendAsCommand({
    method: "POST",
    url: url + path,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause) => {
    throw new Error(`Cannot reach ${url} (${messageOf(cause)}): check that "turngate serve" is running.`, { cause });
  });
  const { [field]: answer, detail } = parseObject(await text(reply.body));
  if (typeof answer === "string") return { url, answer };
  if (typeof detail === "string") throw new Error(detail);
  throw new Error(`${url} answered ${reply.status} with no ${field}: check that it is a turngate server.`);
}
