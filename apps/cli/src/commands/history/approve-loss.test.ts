import { expect } from "vitest";
import { shellWord } from "../../terminal/text.ts";
import { CLI, type Sandbox, test, until } from "../../testing/sandbox.ts";

async function serveHistory(box: Sandbox) {
  const server = await box.serve();
  for (const [id, kind] of Object.entries({ a: "turn", b: "turn", c: "turn", d: "request" })) {
    await box.api("POST", "/v1/turns", { id, kind });
    await box.api("POST", `/v1/turns/${id}/finish`, {});
  }
  return server;
}
const UNCHANGED = { maxHistory: 200_000, historyMs: 604_800_000, paused: false };

test("case 115: with no terminal, a setting that deletes history says how much, and needs --yes", async ({ box }) => {
  await serveHistory(box);
  for (const [setting, loss] of [
    ["maxHistory=0", "3 ended turns and 1 request or tool from"],
    ["maxHistory=2", "1 ended turn from"],
    ["historyMs=1ms", "3 ended turns and 1 request or tool from"],
  ]) {
    const refused = await box.cli("settings", "set", "paused=true", setting);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(`deletes ${loss} .*--yes`) });
  }
  expect(await box.api("GET", "/v1/settings")).toMatchObject(UNCHANGED);
  expect((await box.cli("settings", "set", "maxHistory=3", "historyMs=1d")).code).toBe(0);
  expect((await box.cli("settings", "set", "maxHistory=0", "--yes")).code).toBe(0);
  await until(async () => (await box.turns()).length === 0);
});

test.skipIf(process.platform !== "linux")("case 115: a terminal is asked, and only a yes deletes", async ({ box }) => {
  await serveHistory(box);
  const line = [process.execPath, CLI, "settings", "set", "maxHistory=0"].map(shellWord).join(" ");
  for (const [typed, maxHistory] of [
    ["\n", 200_000],
    ["\x03", 200_000],
    ["y\n", 0],
  ] as const) {
    const terminal = box.spawn("script", ["-qec", `exec ${line}`, "/dev/null"], { TERM: "xterm" });
    await terminal.prints("Delete them?");
    terminal.child.stdin.write(typed);
    expect(await terminal.done).toMatchObject({
      code: maxHistory === 0 ? 0 : 2,
      stdout: expect.stringContaining("3 ended turns"),
    });
    expect(await box.api("GET", "/v1/settings")).toMatchObject({ maxHistory });
  }
});

test("case 115: a config file that deletes history needs --yes, once", async ({ box }) => {
  await serveHistory(box);
  const config = ["--config", box.write("short.yaml", "maxHistory: 1\n")];
  await box.cli("stop");
  const refused = await box.cli("serve", "--port", "0", ...config);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/deletes 2 ended turns .*--yes/) });
  await box.serve();
  expect(await box.api("GET", "/v1/settings")).toMatchObject(UNCHANGED);
  expect(await box.turns()).toHaveLength(4);
  for (const yes of [["--yes"], []]) {
    await box.cli("stop");
    await box.serve(...config, ...yes);
    await until(async () => (await box.turns()).length === 2);
  }
});
