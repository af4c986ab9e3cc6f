import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import type { Endpoint } from "../http/router.ts";

const HEADERS = {
  "content-type": "text/plain; version=0.0.4; charset=utf-8",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

/** Collects when it is scraped, and so has nothing to flush. */
class ScrapeReader extends MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

/** The provider is not the global one, so /metrics is the same whatever is exported. */
export function makePrometheus(): { meterProvider: MeterProvider; endpoint: Endpoint } {
  const reader = new ScrapeReader();
  const handle: Endpoint["handle"] = async () => {
    const { PrometheusSerializer } = await import("./serializer.ts");
    const { resourceMetrics } = await reader.collect();
    const [withoutTargetInfo, withoutScopeInfo] = [true, true];
    const serializer = new PrometheusSerializer(undefined, false, undefined, withoutTargetInfo, withoutScopeInfo);
    return { status: 200, headers: HEADERS, body: serializer.serialize(resourceMetrics) };
  };
  return {
    meterProvider: new MeterProvider({ readers: [reader] }),
    endpoint: { method: "GET", path: "/metrics", access: "client", handle },
  };
}
