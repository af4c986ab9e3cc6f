import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

async function redeem(output: string) {
  const [, base, code] = /(http:\S+)\/#code=([\w-]+)/.exec(output) ?? [];
  return (await fetch(`${base}/v1/sign-in`, { method: "POST", body: JSON.stringify({ code }) })).json();
}

/** Runs `open` with a browser that only notes its arguments. */
async function startOpening(box) {
  const BROWSER = box.write("my browser", '#!/bin/sh\necho "$@" > copy; mv copy opened\n');
  chmodSync(BROWSER, 0o755);
  const opening = box.start(["open"], { BROWSER });
  await until(() => existsSync(join(box.dir, "opened")));
  return { opening, address: box.read("opened").trim() };
}

const VISIT_AS_NOBODY = `
  process.setuid(65534);
  fetch(process.argv[1], { redirect: "manual" }).then((reply) => console.log(reply.status + " " + reply.headers.get("location")));`;

// Only root can call as another user.
test.runIf(process.platform === "linux" && process.geteuid() === 0)(
  "case 104: the browser's arguments sign no other user in",
  async ({ box }) => {
    await box.serve();
    const { opening, address } = await startOpening(box);
    expect(address).not.toContain("code=");
    expect((await box.spawn(process.execPath, ["-e", VISIT_AS_NOBODY, address]).done).stdout).toBe("403 null\n");
    const link = (await fetch(address, { redirect: "manual" })).headers.get("location");
    expect(await redeem(link)).toMatchObject({ role: "operator" });
    expect((await opening.done).code).toBe(0);
  },
);

test("serve and open give links that sign in, and never the token", async ({ box }) => {
  const serve = `exec "${process.execPath}" "${CLI}" serve --port 0 --data-dir "${box.dataDir}"`;
  const server = box.spawn("script", ["-qec", serve, "/dev/null"]);
  await server.prints("signs you in");
  const token = box.read("data/operator.token");
  const printed = await box.cli("open", "--print");
  const { opening, address } = await startOpening(box);
  const link = (await fetch(address, { redirect: "manual" })).headers.get("location");
  const opened = await opening.done;
  expect(opened).toMatchObject({ code: 0, stdout: `${link}\n`, stderr: "" });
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
  for (const BROWSER of [join(box.dir, "none"), "false"])
    expect(await box.start(["open"], { BROWSER }).done).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("/#code="),
      stderr: expect.stringContaining("open the link yourself"),
    });
});
