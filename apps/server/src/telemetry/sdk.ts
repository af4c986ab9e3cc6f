// Loaded on use, and built as a file of its own.
export { core, NodeSDK, resources } from "@opentelemetry/sdk-node";
