// Loaded on use, and built as a file of its own.
export { PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
