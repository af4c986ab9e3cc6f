// Stands in for the bundle's worker when the store runs from source.
import { register } from "tsx/esm/api";

register();
await import("./sqlite-worker.ts");
