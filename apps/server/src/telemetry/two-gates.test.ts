import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { Admission, layer } from "@turngate/admission";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { expect, onTestFinished, test } from "vitest";

class Reader extends MetricReader {
  protected async onShutdown() {}
  protected async onForceFlush() {}
}

test("two gates that report to one SDK keep their own gauges", async () => {
  const reader = new Reader();
  const meterProvider = new MeterProvider({ readers: [reader] });
  for (const turns of [1, 2]) {
    const dataDir = mkdtempSync(join(tmpdir(), "turngate-gauges-"));
    const runtime = ManagedRuntime.make(layer({ dataDir, durability: "process", meterProvider }));
    onTestFinished(() => runtime.dispose().then(() => rmSync(dataDir, { recursive: true })));
    const { transport } = await runtime.runPromise(Admission);
    for (let count = 0; count < turns; count++) await transport.call("submit", {});
  }
  const metrics = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  const points = metrics.find(({ descriptor }) => descriptor.name === "turngate.turn.running").dataPoints;
  expect(points.map(({ attributes, value }) => [attributes["turngate.gate"], value]).sort()).toEqual([
    [undefined, 1],
    [2, 2],
  ]);
});
