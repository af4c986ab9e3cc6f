import { api, metrics, NodeSDK, tracing } from "@opentelemetry/sdk-node";
import { expect, it, onTestFinished } from "vitest";
import { type LogEntry, openGate } from "./index.ts";
import { closing, tempDir } from "./testing/harness.ts";

class Reader extends metrics.MetricReader {
  protected async onForceFlush() {}
  protected async onShutdown() {}
}

it("gives its data to an SDK that is registered after it opened, under the active span", async () => {
  const gate = await closing(openGate({ dataDir: tempDir() }));
  await gate.submit({ leaseMs: 600_000 });
  const reader = new Reader();
  const exporter = new tracing.InMemorySpanExporter();
  const processor = new tracing.SimpleSpanProcessor(exporter);
  const sdk = new NodeSDK({
    autoDetectResources: false,
    metricReaders: [reader],
    spanProcessors: [processor],
    logRecordProcessors: [],
  });
  sdk.start();
  onTestFinished(() => sdk.shutdown());

  const caller = await api.trace.getTracer("host").startActiveSpan("chat", async (span) => {
    await gate.run({}, () => undefined);
    return span.spanContext().spanId;
  });
  const { resourceMetrics } = await reader.collect();
  const pointOf = (name: string) =>
    resourceMetrics.scopeMetrics[0]?.metrics.find((metric) => metric.descriptor.name === name)?.dataPoints[0]?.value;
  expect(pointOf("turngate.turn.running")).toBe(1);
  expect(pointOf("turngate.turn.outcomes")).toBe(1);
  expect(pointOf("turngate.wait.duration")).toMatchObject({ count: 1 });
  await processor.forceFlush();
  expect(exporter.getFinishedSpans().map((span) => [span.name, span.parentSpanContext?.spanId])).toEqual([
    ["turngate.wait", caller],
    ["turngate.run", caller],
  ]);
});

it("logs to a callback, and outlives one that throws", async () => {
  const entries: LogEntry[] = [];
  const log = (entry: LogEntry) => {
    entries.push(entry);
    throw new Error("broken");
  };
  const gate = await closing(openGate({ dataDir: tempDir(), log }));
  expect((await gate.updateSettings({ maxRunningTurns: 2 })).maxRunningTurns).toBe(2);
  expect(entries).toContainEqual(
    expect.objectContaining({ event: "settings.changed", changes: { maxRunningTurns: 2 } }),
  );
});
