// Preloaded into a server, so that it starts at the date in PRETEND_DATE on a machine with a made-up name.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

const realNow = Date.now;
const offsetMs = Date.parse(process.env.PRETEND_DATE) - realNow();
Date.now = () => realNow() + offsetMs;
os.hostname = () => "example-host";
syncBuiltinESMExports();
