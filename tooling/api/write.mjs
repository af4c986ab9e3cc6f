import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeReport, reportFolder } from "./report.mjs";

const report = await makeReport();
rmSync(reportFolder, { recursive: true, force: true });
mkdirSync(reportFolder);
for (const [name, text] of Object.entries(report)) writeFileSync(join(reportFolder, name), text);
