// A command that takes 20 MiB a second, up to 250 MiB. It prints its pid once it has 40 MiB.
import { writeFileSync } from "node:fs";

const held = [];
writeFileSync("grower.pid", String(process.pid));
setInterval(() => {
  if (held.length < 250 && held.push(Buffer.alloc(2 ** 20, 1)) === 40) console.log(`grown ${process.pid}`);
}, 50);
