import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

async function redeem(output: string) {
  const [, base, code] = /(http:\S+)\/#code=([\w-]+)/.exec(output) ?? [];
  return (await fetch(`${base}/v1/sign-in`, { method: "POST", body: JSON.stringify({ code }) })).json();
}

test("serve and open give links that sign in, and never the token", async ({ box }) => {
  const serve = `exec "${process.execPath}" "${CLI}" serve --port 0 --data-dir "${box.dataDir}"`;
  const server = box.spawn("script", ["-qec", serve, "/dev/null"]);
  await server.prints("signs you in");
  const token = box.read("data/operator.token");
  const BROWSER = box.write("my browser", '#!/bin/sh\necho "$@" >> opening; cp opening copy; mv copy opened\n');
  chmodSync(BROWSER, 0o755);

  const printed = await box.start(["open", "--print"], { BROWSER }).done;
  const opened = await box.start(["open"], { BROWSER }).done;
  await until(() => existsSync(join(box.dir, "opened")));
  expect(box.read("opened")).toBe(opened.stdout);
  for (const { stdout, stderr } of [server.output, printed, opened]) {
    expect(stdout + stderr).not.toContain(token);
    expect(await redeem(stdout)).toEqual({ token, role: "operator" });
  }
});

test("open explains a missing server, a client's token and a missing browser", async ({ box }) => {
  expect(await box.cli("open", "--print")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("turngate serve"),
  });
  await box.serve();
  expect(await box.start(["open", "--print"], { TURNGATE_TOKEN: box.read("data/client.token") }).done).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("operator.token"),
  });
  expect(await box.start(["open"], { BROWSER: join(box.dir, "none") }).done).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("/#code="),
    stderr: expect.stringContaining("open the link yourself"),
  });
});
