import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CODEX_TRUST, save } from "../testing/agent-files.ts";
import { test } from "../testing/sandbox.ts";

const UPSTREAM = "http://provider.test";
const FILES = {
  claude: (proxy) => ({
    ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: UPSTREAM, HTTP_PROXY: proxy } }),
  }),
  codex: (proxy) => ({
    ".codex/config.toml": `model_provider = "m"\n[model_providers.m]\nbase_url = "${UPSTREAM}"\n${CODEX_TRUST}`,
    ".codex/.env": `HTTP_PROXY=${proxy}\n`,
  }),
};

test.for([
  ["claude", "anthropic", ".claude/settings.json"],
  ["codex", "m", ".codex/.env"],
])(
  "case 113: a proxy that only %s's files name carries the gateway's calls",
  async ([agent, provider, file], { box }) => {
    const asked = [];
    const proxy = createServer().on("connect", ({ url, headers }, socket) => {
      asked.push([url, headers["proxy-authorization"]]);
      socket.on("error", () => undefined).write("HTTP/1.1 200 OK\r\n\r\n");
      socket.once("data", () => socket.end("HTTP/1.1 204 No Content\r\n\r\n"));
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const files = FILES[agent](`http://me:marker@127.0.0.1:${proxy.address().port}`);
    save(box.dir, { ...files, "data/server.port": "0" });
    // Should the agent's proxy be missed, the call still goes nowhere.
    const env = { ALL_PROXY: "socks5://unusable" };
    expect((await box.start(["setup", agent, "--gateway"], env).done).code).toBe(0);

    expect((await fetch(`${box.url}/gateway/${provider}/v1/models`)).status).toBe(204);
    expect(asked).toEqual([["provider.test:80", `Basic ${btoa("me:marker")}`]]);
    expect(box.read(file)).toMatch(/NO_PROXY\W+127\.0\.0\.1/);
    const stored = fs
      .readdirSync(box.dataDir, { recursive: true, withFileTypes: true })
      .filter((each) => each.isFile());
    for (const { parentPath, name } of stored)
      expect(fs.readFileSync(join(parentPath, name), "latin1")).not.toContain("me:marker");
    await box.start(["setup", agent, "--remove"]).done;
    expect(box.read(file)).toBe(files[file]);
  },
);
