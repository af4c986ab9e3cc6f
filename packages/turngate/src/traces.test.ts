import { api, NodeSDK, tracing } from "@opentelemetry/sdk-node";
import { expect, it, onTestFinished } from "vitest";
import { openGate } from "./index.ts";
import { closing, deferred, describeBothGates, tempDir } from "./testing/harness.ts";

const TRACE = "1".repeat(32);
const CALLER = "2".repeat(16);
const traceparent = `00-${TRACE}-${CALLER}-01`;

function startSdk() {
  const exporter = new tracing.InMemorySpanExporter();
  const processor = new tracing.SimpleSpanProcessor(exporter);
  const sdk = new NodeSDK({
    autoDetectResources: false,
    metricReaders: [],
    spanProcessors: [processor],
    logRecordProcessors: [],
  });
  sdk.start();
  onTestFinished(async () => {
    await sdk.shutdown();
    for (const each of [api.trace, api.context, api.propagation, api.metrics]) each.disable();
  });
  const spans = async () => {
    await processor.forceFlush();
    return exporter.getFinishedSpans();
  };
  const nameOf = ({ name, attributes }: tracing.ReadableSpan) =>
    name === "turngate.run" ? `[${attributes["turngate.turn.id"]}]` : name;
  /** Each span but the waits, as the names on the way down to it. */
  async function paths() {
    const all = await spans();
    const pathOf = (span: tracing.ReadableSpan): string => {
      const parentId = span.parentSpanContext?.spanId;
      const parent = all.find((each) => each.spanContext().spanId === parentId);
      return [parent ? pathOf(parent) : parentId, nameOf(span)].filter(Boolean).join(" ");
    };
    return all
      .filter(({ name }) => name !== "turngate.wait")
      .map(pathOf)
      .sort();
  }
  return { spans, paths };
}

const inSpan = <Result>(name: string, work?: () => Promise<Result>) =>
  api.trace.getTracer("app").startActiveSpan(name, async (span) => {
    const result = await work?.();
    span.end();
    return result;
  });

describeBothGates("traces", (open, restart) => {
  it("makes one trace of a chat that delegates to a worker, makes requests and runs a tool", async () => {
    const { spans, paths } = startSdk();
    const gate = await open({ maxRunningTurns: 1 });
    await gate.work("chat", async (turn) => {
      await turn.request({ id: "plan", provider: "p" }, () => inSpan("model"));
      await turn.delegate({ id: "helper", worker: "helper" });
      await turn.batch(["item"], { spec: (id) => ({ id }) }, () => inSpan("summary"));
    });
    await gate.work("helper", (turn) =>
      inSpan("agent", async () => {
        await gate.request({ id: "ask", provider: "p" }, () => inSpan("model"));
        await turn.tool({ id: "suite" }, () => inSpan("tests"));
      }),
    );
    await inSpan("http", () => gate.submit({ id: "chat", worker: "chat" }));
    expect((await gate.wait("chat", { until: "end" })).outcome).toBe("completed");
    expect(await paths()).toEqual([
      "http",
      "http [chat]",
      "http [chat] [helper]",
      "http [chat] [helper] agent",
      "http [chat] [helper] agent [ask]",
      "http [chat] [helper] agent [ask] model",
      "http [chat] [helper] agent [suite]",
      "http [chat] [helper] agent [suite] tests",
      "http [chat] [item]",
      "http [chat] [item] summary",
      "http [chat] [plan]",
      "http [chat] [plan] model",
    ]);
    expect(new Set((await spans()).map((span) => span.spanContext().traceId)).size).toBe(1);
  });

  it("prefers a submit's traceparent to the active span, and ignores a malformed one and a repeat's", async () => {
    const { paths } = startSdk();
    const gate = await open();
    await inSpan("http", async () => {
      await gate.submit({ id: "named", worker: "w", traceparent });
      await gate.submit({ id: "named", worker: "w" });
      await gate.submit({ id: "malformed", worker: "w", traceparent: "nonsense" });
    });
    await gate.submit({ id: "alone", worker: "w" });
    await inSpan("boot", () => gate.work("w", () => inSpan("work")));
    for (const id of ["named", "malformed", "alone"]) await gate.wait(id, { until: "end" });
    expect((await paths()).filter((path) => path.endsWith("work"))).toEqual([
      `${CALLER} [named] work`,
      "http [malformed] work",
      "turngate.wait [alone] work",
    ]);
  });

  it("gives each attempt a span, and puts a child that names no trace in its parent's", async () => {
    const { spans } = startSdk();
    const gate = await open();
    const seen: unknown[] = [];
    await gate.run({ id: "parent" }, async (turn) => {
      seen.push(turn.traceparent?.split("-")[2]);
      if (turn.attempt === 1) throw turn.retry({ retryAfterMs: 0 });
      await api.context.with(api.ROOT_CONTEXT, () => turn.delegate({ id: "child" }, () => undefined));
    });
    const [first, child, second] = (await spans()).filter(({ name }) => name === "turngate.run");
    expect(seen).toEqual([first?.spanContext().spanId, second?.spanContext().spanId]);
    expect(child?.parentSpanContext?.spanId).toBe(seen[1]);
  });

  it("ends an open span as the service closes, so that the work's spans have their parent", async () => {
    const { paths } = startSdk();
    const dataDir = tempDir();
    const gate = await open({}, dataDir);
    const started = await gate.submit({ id: "long", traceparent });
    await (await restart(gate, dataDir)).finish("long");
    expect(started.traceparent).not.toBe(traceparent);
    expect(await paths()).toEqual([`${CALLER} [long]`, `${CALLER} [long]`]);
  });

  it("hands a worker the submit's trace when the service records no spans", async () => {
    const gate = await open();
    const seen = deferred<unknown>();
    await gate.work("w", (turn) => turn.delegate({}, (child) => seen.resolve([turn.traceparent, child.traceparent])));
    const { id } = await gate.submit({ worker: "w", traceparent });
    expect(await seen.promise).toEqual([traceparent, traceparent]);
    await gate.wait(id, { until: "end" });
  });
});

it("lets the work of an embedded gate add to its turn's span", async () => {
  const { spans } = startSdk();
  const gate = await closing(openGate({ dataDir: tempDir() }));
  await gate.run({}, () => api.trace.getActiveSpan()?.setAttribute("app.user", "ada"));
  expect((await spans()).at(-1)).toMatchObject({ name: "turngate.run", attributes: { "app.user": "ada" } });
});
