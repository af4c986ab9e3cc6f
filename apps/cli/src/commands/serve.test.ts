import { createServer } from "node:net";
import { expect } from "vitest";
import { test, until } from "../testing/sandbox.ts";

test("flags win over the file, the file over what is stored, and a signal closes cleanly", async ({ box }) => {
  const first = await box.serve();
  expect(first.output.stdout).toContain(`listening on ${box.url}\nData directory: ${box.dataDir}\nControls: none`);
  await box.cli("settings", "set", "maxWaiting=7", "historyMs=1h");
  first.child.kill("SIGINT");
  expect(await first.done).toMatchObject({ code: 0, stderr: expect.stringMatching(/"server.stopped"}\n$/) });

  const config = box.write("limits.yaml", "maxRunningTurns: 9\nhistoryMs: 2h\n");
  const second = await box.serve("--config", config, "--max-running", "3", "--pace");
  expect(second.output.stdout).toContain("Controls: at most 3 running, pacing by host load\n");
  expect(await box.api("GET", "/v1/settings")).toMatchObject({
    maxRunningTurns: 3,
    historyMs: 7_200_000,
    maxWaiting: 7,
  });
  expect(await box.cli("serve", "--port", "0")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${second.child.pid}`),
  });
  second.child.kill("SIGTERM");
  expect(await second.done).toMatchObject({ code: 0, stderr: expect.stringMatching(/"server.stopped"}\n$/) });
});

test("a setting that the server refuses is traced to its line", async ({ box }) => {
  box.write("limits.yaml", "paused: false\npacing:\n  intervalMz: 5\n");
  expect(await box.cli("serve", "--port", "0", "--config", "limits.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^turngate: limits.yaml, line 3: .*intervalMz.*\n$/),
  });
});

test("after kill -9 and a restart on another port, running turns count and the rest start in order", async ({
  box,
  onTestFinished,
}) => {
  const server = await box.serve("--max-running", "1");
  const labels = ["a", "b", "c", "d"];
  const jobs = [];
  for (const label of labels) jobs.push(await box.job(label));
  await jobs[0]?.running();
  const oldPort = Number(new URL(box.url).port);
  server.child.kill("SIGKILL");
  await server.done;
  const squatter = createServer((socket) => socket.destroy()).listen(oldPort, "127.0.0.1");
  squatter.on("error", () => expect(squatter.listening).toBe(false));
  onTestFinished(() => void squatter.close());
  await jobs[1]?.prints("Lost the server");

  await box.serve();
  for (const job of jobs.slice(1)) await job.prints("The server is back");
  expect(await box.status()).toMatchObject({ running: 1, waiting: 3 });
  for (const [index, job] of jobs.entries()) {
    await job.running();
    expect(box.started()).toEqual(labels.slice(0, index + 1));
    expect((await job.release()).code).toBe(0);
  }
  expect(await box.turns()).toMatchObject(labels.map((label) => ({ label, outcome: "completed", attempt: 1 })));
});

test("a killed holder frees its own slot and no other", async ({ box }) => {
  await box.serve("--max-running", "2");
  const hold = async (id: string) => {
    const holder = box.spawn("cat", []);
    await box.api("POST", "/v1/turns", { id, label: id, leaseMs: 2000 });
    await box.api("POST", `/v1/turns/${id}/renew`, { pid: holder.child.pid });
    return holder;
  };
  // The survivor's lease lapses first, so only its live process can be what keeps it.
  await hold("survivor");
  const victim = await hold("victim");
  const next = await box.job("next");
  await box.job("last");
  victim.child.kill("SIGKILL");
  await next.running();
  await until(async () => (await box.turn("victim")).outcome === "lost");
  expect((await box.turns()).map((turn) => turn.state)).toEqual(["running", "ended", "running", "waiting"]);
});
