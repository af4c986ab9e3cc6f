// Runs before each test file, in a worker that may have run others.
import { dirname } from "node:path";
import { expect, vi } from "vitest";
import { seedProperties } from "../../packages/admission/src/testing/seeded.ts";
import { workerBundle } from "../../packages/store/src/testing/worker-bundle.js";

// What an earlier file faked is real again.
vi.restoreAllMocks().useRealTimers().unstubAllEnvs().unstubAllGlobals();

seedProperties();

// Each test file runs in its own folder, wherever Vitest was started, so that its children find its package's tools.
process.chdir(dirname(expect.getState().testPath));

// Extra certificates take each child Node a tenth of a second to read, and no test leaves loopback.
delete process.env.NODE_EXTRA_CA_CERTS;

// Otherwise each store that a test opens would bundle its threads anew.
await workerBundle();
