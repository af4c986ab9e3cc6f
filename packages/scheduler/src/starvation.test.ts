import { expect, it } from "vitest";
import { Story } from "./testing/story.ts";

const GIB = 2 ** 30;

it("keeps an idle host's one start for the oldest turn while a request has its quota", () => {
  const s = new Story({ paceByHostLoad: true, providers: { p: { maxConcurrent: 1 } } });
  s.sample({ memoryFull: 0 }, { totalBytes: 16 * GIB, availableBytes: GIB });
  s.submit("first").submit("old", { provider: "p" }).submit("young");
  s.submit("call", { kind: "request", provider: "p" }).finish("first").advance(30_000);
  expect(s.waiting).toEqual({ old: "provider_limit", young: "host_memory" });
  expect(s.finish("call").running).toBe("old");
});
