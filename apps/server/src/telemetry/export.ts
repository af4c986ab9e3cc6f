import { hostname } from "node:os";
import { messageOf } from "@turngate/contracts";
import type { ServerLog } from "./log.ts";

const FLUSH_TIMEOUT_MS = 5000;

const variable = (name: string): string => process.env[name]?.trim() ?? "";

/** Left to itself the SDK sends every signal to localhost. Here a signal needs an exporter or an endpoint named. */
function isAskedFor(signal: "METRICS" | "TRACES"): boolean {
  if (variable("OTEL_SDK_DISABLED").toLowerCase() === "true") return false;
  const exporter = variable(`OTEL_${signal}_EXPORTER`);
  if (exporter !== "") return exporter !== "none";
  return variable(`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`) !== "" || variable("OTEL_EXPORTER_OTLP_ENDPOINT") !== "";
}

/** Starts the SDK if the environment asks for an export. Returns what flushes and stops it, which never rejects. */
export async function startExport(log: ServerLog): Promise<() => Promise<void>> {
  const [hasMetrics, hasTraces] = [isAskedFor("METRICS"), isAskedFor("TRACES")];
  if (!hasMetrics && !hasTraces) return async () => undefined;
  const { NodeSDK, core, resources } = await import("./sdk.ts");
  const report = (cause: unknown): void => log.write("warn", "export.failed", { message: messageOf(cause) });
  core.setGlobalErrorHandler(report);
  const identity = resources.resourceFromAttributes({ "service.name": "turngate", "host.name": hostname() });
  const sdk = new NodeSDK({
    resource: resources.defaultResource().merge(identity),
    // The detectors that this variable can name all stay on the machine.
    resourceDetectors: variable("OTEL_NODE_RESOURCE_DETECTORS") === "" ? [resources.envDetector] : undefined,
    metricReaders: hasMetrics ? undefined : [],
    spanProcessors: hasTraces ? undefined : [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () =>
    new Promise((resolve) => {
      const timer = setTimeout(() => resolve(report("The collector did not answer in time")), FLUSH_TIMEOUT_MS);
      void sdk
        .shutdown()
        .catch(report)
        .then(() => resolve(clearTimeout(timer)));
    });
}
