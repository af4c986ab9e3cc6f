// Stands in for a real agent. It understands "delegate PROMPT" and "sleep SECONDS", and repeats anything else.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

// An agent never outlives its server, so a server that has just started knows that none is still running.
process.on("disconnect", () => process.exit());

const [{ prompt, history }] = await once(process, "message");
const [verb, ...words] = prompt.split(" ");
let reply = history.length === 0 ? prompt : `${prompt} (after: ${history.at(-1)})`;
if (verb === "sleep") await sleep(Number(words[0]) * 1000);
if (verb === "delegate") {
  process.send({ delegate: words.join(" ") });
  const [{ answer }] = await once(process, "message");
  reply = `The helper said: ${answer}`;
}
process.send({ reply }, () => process.disconnect());
