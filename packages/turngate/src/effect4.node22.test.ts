import * as Context from "effect4/Context";
import * as Effect from "effect4/Effect";
import { expect, it } from "vitest";
import * as service from "./effect4.ts";
import { describeEffectService } from "./testing/effect-suite.ts";

it("runs on a Node that Effect 4 supports", () => {
  expect(process.versions.node.localeCompare("22.19", "en", { numeric: true })).toBeGreaterThan(0);
});

describeEffectService("Effect 4", { service, fork: Effect.forkChild, Greeting: Context.Service<string>("Greeting") });
