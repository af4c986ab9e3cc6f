import { expect, test } from "vitest";
import { scriptNameOf } from "./script-names.ts";

test.for([
  ["node /p/node_modules/@acme/mcp-files/dist/index.js --key SECRET", "@acme/mcp-files"],
  ["node /p/node_modules/.pnpm/vite@6/node_modules/vite/bin/vite.js", "vite"],
  ["node --max-old-space-size=4096 node_modules/.bin/tsc --watch", "tsc"],
  ["node -r ./hook.js /srv/weather/dist/index.js SECRET", "weather/index.js"],
  ["node /usr/local/bin/pyright-langserver --stdio", "pyright-langserver"],
  ["node /p/node_modules/.bin/../vitest/vitest.mjs run", "vitest"],
  ["bun run watch.ts", "watch.ts"],
  ["python3 -u -m http.server 8000", "http.server"],
  ["python3 /v/lib/python3.12/site-packages/jedi/inference/__main__.py", "jedi"],
  ["python3 -W ignore manage.py runserver", "manage.py"],
  ["java -Xms1g -Dpass=SECRET -jar /opt/lsp.jar", "lsp.jar"],
  ["node -e require('./SECRET.js')", undefined],
  ["node --eval=x SECRET.js", undefined],
  ["node --token SECRET/SECRET app.js", undefined],
  ["python3 - SECRET.py", undefined],
  ["python3 -uc pass SECRET.py", undefined],
  ["bash -lc ./SECRET.sh", undefined],
  ["deno run https://example.test/a.ts?SECRET=b.ts", undefined],
  ["node", undefined],
])("%s is named %s", ([line, name]) => {
  expect(scriptNameOf((line as string).split(" "))).toBe(name);
});
