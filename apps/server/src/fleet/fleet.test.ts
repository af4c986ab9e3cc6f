import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { MachineService } from "@turngate/admission";
import type { Transport } from "@turngate/contracts";
import { expect, test, vi } from "vitest";
import { advertisedNames } from "./advertise.ts";
import { forwardTo } from "./forward.ts";
import { relay } from "./relay.ts";
import { startReporting } from "./reporter.ts";
import { CurrentRoute, type LeaderRoute, noLeader } from "./route.ts";

test("a server answers to the name that it advertises", () => {
  expect(advertisedNames("https://ash.example:8443/")).toEqual(["ash.example"]);
  expect(advertisedNames(undefined)).toEqual([]);
});

test.each(["ash.example:7717", "http://user:secret@ash.example"])("advertising %s is refused", (advertise) => {
  expect(() => advertisedNames(advertise)).toThrow(/^advertise/);
});

test("a closed route sends nothing more to the former leader", async (t) => {
  const former = createServer((_, response) => response.end("{}")).listen(0, "127.0.0.1");
  t.onTestFinished(() => void former.close());
  await once(former, "listening");
  const url = `http://127.0.0.1:${(former.address() as AddressInfo).port}`;
  const route = forwardTo(url, () => "token", { name: "ash" } as MachineService);
  route.close();
  await expect(route.transport.call("status", {})).rejects.toMatchObject({ code: "storage_failed" });
});

/** Relays a wait to leaders that each hold it this long and then fail, up to the one that answers. */
async function waitThrough(heldMs: number, failures: number) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  let tries = 0;
  const call = async () => {
    if (++tries > failures) return "answered";
    await new Promise((resolve) => setTimeout(resolve, heldMs));
    throw noLeader();
  };
  const current = new CurrentRoute();
  current.set({ transport: { call } as unknown as Transport });
  const result = relay(current)
    .call("wait", { id: "a" })
    .catch(({ code }) => code);
  await vi.runAllTimersAsync();
  vi.useRealTimers();
  return result;
}

test("a long wait is carried through a second change of leader", async () => {
  expect(await waitThrough(20_000, 2)).toBe("answered");
});

test.each([0, 70_000])("a wait gives up on a leader that keeps failing after %i ms", async (heldMs) => {
  expect(await waitThrough(heldMs, 1000)).toBe("storage_failed");
});

test("a submit whose first answer was lost is still its caller's own, and a true repeat is not", async () => {
  const call = vi.fn().mockRejectedValueOnce(noLeader()).mockResolvedValue({ turn: {}, created: false });
  const current = new CurrentRoute();
  current.set({ transport: { call } as unknown as Transport });
  expect(await relay(current).call("submit", { id: "a" })).toMatchObject({ created: true });
  expect(await relay(current).call("submit", { id: "a" })).toMatchObject({ created: false });
});

test("a follower goes on reporting after its host could not be read", async (t) => {
  const sample = vi.fn().mockResolvedValueOnce({}).mockRejectedValueOnce(new Error("EMFILE")).mockResolvedValue({});
  const machine = {
    name: "birch",
    sensors: { sample },
    processes: { measure: async () => ({ gone: [] }), guard: async () => {} },
  };
  const report = vi.fn().mockRejectedValue(noLeader());
  const current = new CurrentRoute();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  t.onTestFinished(() => {
    current.close();
    vi.useRealTimers();
  });
  current.set({ report } as unknown as LeaderRoute);
  await startReporting(current, machine as unknown as MachineService);
  await vi.advanceTimersByTimeAsync(2000);
  expect(report).toHaveBeenCalledTimes(2);
});
