// An agent that knows nothing of turngate: it calls whatever its SDK's variable names, three times at once.
import { ask } from "./sdk-calls.mjs";

const [api, variable] = process.argv.slice(2);
const url = process.env[variable];
// With no address, an SDK would fall back to the real provider.
if (!url?.startsWith("http://127.0.0.1:")) throw new Error(`${variable} must be on loopback, not ${url}.`);
const root = variable === "OPENAI_BASE_URL" ? url.match(/^(.*)\/v1$/)[1] : url;
console.log(JSON.stringify(await Promise.all([true, false, true].map((stream) => ask(api, root, { stream })))));
