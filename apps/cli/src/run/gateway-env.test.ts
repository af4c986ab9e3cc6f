import { once } from "node:events";
import { createServer } from "node:http";
import { turnVariables } from "@turngate/server/clients";
import { expect, onTestFinished } from "vitest";
import { test } from "../testing/sandbox.ts";

const ALL = ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OLLAMA_HOST"];

test.for<[string, string, string[]]>([
  ["anthropic", "http://127.0.0.1:1", ["ANTHROPIC_BASE_URL"]],
  ["Claude-work", "http://127.0.0.1:1", ["ANTHROPIC_BASE_URL"]],
  ["openai", "http://127.0.0.1:1", ["OPENAI_BASE_URL"]],
  ["work", "https://api.anthropic.com", ["ANTHROPIC_BASE_URL"]],
  ["claude", "https://api.openai.com", ["OPENAI_BASE_URL"]],
  ["ollama-gpt-oss", "http://127.0.0.1:1", ALL],
  ["work", "https://generativelanguage.googleapis.com", ["GOOGLE_GEMINI_BASE_URL"]],
  ["gemini", "https://generativelanguage.googleapis.com/v1beta/openai/", ["OPENAI_BASE_URL"]],
  ["gemini", "http://127.0.0.1:1", ["GOOGLE_GEMINI_BASE_URL", "OPENAI_BASE_URL"]],
  ["work", "https://a.openai.azure.com/openai", ["AZURE_OPENAI_ENDPOINT", "OPENAI_BASE_URL"]],
  ["work", "https://a.openai.azure.com/openai/v1", ["OPENAI_BASE_URL"]],
  ["gpu", "http://127.0.0.1:1", ALL],
])("%s at %s sets %j", ([provider, upstream, names]) => {
  const variables = turnVariables("http://127.0.0.1:2", provider, upstream, "t", {});
  expect(Object.keys(variables)).toEqual(["TURNGATE_GATEWAY_URL", ...names]);
});

test("run and batch point a provider's SDK at the gateway, and leave the others alone", async ({ box }) => {
  await box.serve("--max-running", "2");
  await box.api("PATCH", "/v1/settings", { providers: { "openai/a b": { upstream: "http://127.0.0.1:1" } } });
  const show = ["--", "sh", "-c", 'echo "$OPENAI_BASE_URL $ANTHROPIC_BASE_URL"'];
  const own = { OPENAI_BASE_URL: "mine", ANTHROPIC_BASE_URL: "theirs" };
  for (const [label = "", ...rest] of [["run"], ["batch", box.write("list", "one\n")]]) {
    const { stdout } = await box.start([label, ...rest, "--label", label, "--provider", "openai/a b", ...show], own)
      .done;
    const { id } = await box.turn(label);
    expect(stdout).toBe(`${box.url}/gateway/openai%2Fa%20b/turns/${id}/v1 theirs\n`);
  }
  expect((await box.start(["run", "--provider", "openai", ...show], own).done).stdout).toBe("mine theirs\n");
});

test.for<[string, Record<string, string>, string[]]>([
  ["gpu", {}, []],
  ["ollama-gpt-oss", {}, ["OLLAMA_HOST"]],
  ["gemini", {}, ["GOOGLE_GEMINI_BASE_URL"]],
  ["openrouter", {}, ["OPENAI_BASE_URL"]],
  ["groq-openai", {}, ["OPENAI_BASE_URL"]],
  ["gpu", { OPENAI_BASE_URL: "http://127.0.0.1:1/v1", ANTHROPIC_BASE_URL: "http://127.0.0.1:11" }, ["OPENAI_BASE_URL"]],
  ["gpu", { ANTHROPIC_BASE_URL: "http://127.0.0.1:2/gateway/gpu" }, ["ANTHROPIC_BASE_URL"]],
  ["gpu", { ANTHROPIC_BASE_URL: "http://127.0.0.1:2/gateway/gpu/turns/outer/keyless" }, []],
])("%s with %j is sent the keys of %j", ([provider, env, names]) => {
  const variables = Object.entries(turnVariables("http://127.0.0.1:2", provider, "http://127.0.0.1:1", "t", env));
  const keyed = variables.filter(([, value]) => !/keyless|guessed/.test(value)).map(([name]) => name);
  expect(keyed).toEqual(["TURNGATE_GATEWAY_URL", ...names]);
});

const SDKS = `
  const call = (url, headers) => fetch(url, { method: "POST", headers, body: "{}" }).then((reply) => reply.text());
  call(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { "x-api-key": "sk-ant-vendors" })
    .then(() => call(process.env.OPENAI_BASE_URL + "/files", { authorization: "Bearer vendors" }))
    .then(console.log);`;

test("other vendors' SDKs reach Ollama or an unknown upstream without their keys", async ({ box }) => {
  const seen = [];
  const upstream = createServer(({ url, headers }, response) => {
    seen.push({ url, headers });
    response.writeHead(url.endsWith("/files") ? 401 : 200).end("{}");
  });
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => upstream.close().closeAllConnections());
  await box.serve();
  const settings = { upstream: `http://127.0.0.1:${upstream.address().port}` };
  await box.api("PATCH", "/v1/settings", { providers: { ollama: settings, gpu: settings } });
  for (const provider of ["ollama", "gpu"]) {
    const { stdout } = await box.start(["run", "--provider", provider, "--", process.execPath, "-e", SDKS], {
      OPENAI_API_KEY: "vendors",
    }).done;
    expect(JSON.stringify(seen)).not.toContain("vendors");
    expect(seen.splice(0).map(({ url }) => url)).toEqual(["/v1/messages", "/v1/files"]);
    expect(stdout).toContain("wants a key");
  }
});

test("a run that is given another provider while it waits calls that one", async ({ box }) => {
  await box.serve();
  const settings = { upstream: "http://127.0.0.1:1" };
  await box.api("PATCH", "/v1/settings", { paused: true, providers: { old: settings, new: settings } });
  const show = ["--", "sh", "-c", "echo $TURNGATE_GATEWAY_URL"];
  const run = box.start(["run", "--label", "moved", "--provider", "old", ...show]);
  const { id } = await box.turn("moved");
  await box.api("PATCH", `/v1/turns/${id}`, { provider: "new" });
  await box.api("PATCH", "/v1/settings", { paused: false });
  expect((await run.done).stdout).toBe(`${box.url}/gateway/new/turns/${id}\n`);
});
