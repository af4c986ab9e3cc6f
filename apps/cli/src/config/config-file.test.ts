import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";
import { readConfigFile } from "./config-file.ts";

const PATCH = {
  paceByHostLoad: true,
  pacing: { intervalMs: 10_000 },
  providers: { café: { upstream: "http://127.0.0.1//x" } },
};
const TEXTS = [
  JSON.stringify(PATCH, null, "\t"),
  "# Limits\n\npaceByHostLoad: yes\n\npacing:\n  intervalMs: 10s\nproviders:\n  café: { upstream: http://127.0.0.1//x }\n",
  '// Limits\n{"paceByHostLoad":true, /* a\n"b" */ "pacing": {"intervalMs": "10 s",}, // c\n"providers": {"café": {"upstream": "http://127.0.0.1//x"}},\n}',
];
const SAVES = [
  (text: string) => text,
  (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text: string) => `\n\n${text.replaceAll("\n", "\r")}\n\n`,
  (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  (text: string) => Buffer.from(text, "utf16le"),
];

test("JSON and YAML read the same however they were saved", async ({ box }) => {
  for (const text of TEXTS) {
    for (const save of SAVES) expect((await readConfigFile(box.write("c", save(text)))).patch).toEqual(PATCH);
  }
});

test("a file without settings changes nothing", async ({ box }) => {
  for (const text of ["", "\ufeff", " \r\n", "# later\n", "// later\n", "---\n"]) {
    expect((await readConfigFile(box.write("c", text))).patch).toEqual({});
  }
});

test("a name that looks like a number keeps its spelling", async ({ box }) => {
  expect((await readConfigFile(box.write("c", "pools:\n  3.10: {}\n"))).patch).toEqual({ pools: { "3.10": {} } });
});

test("a fault is named with its line", async ({ box }) => {
  const faults: [string | Buffer, RegExp][] = [
    ["paused: true\npaused: false\n", /line 2: this key is set twice/],
    ["pacing:\n\tintervalMs: 1\n", /line 2: .*tabs/],
    ['{\n"paused": true\n"maxWaiting": 1}', /line [23]: /],
    ["paused: true\n---\npaused: false\n", /line 2: a second document/],
    ["\n- paused\n", /line 2: expected settings by name/],
    ["memory:\n\n  floorBytes: lots\n", /line 3: memory.floorBytes: "lots" is not a size/],
    [Buffer.from("pools:\n  café: {}\n", "latin1"), /line 2: .*Save the file as UTF-8/],
    ["```yaml\npaused: true\n```\n", /line 1: this is a Markdown fence/],
    ["paused: true\nmaxWaiting:\u00a05\n", /line 2: .*no-break space/],
    ["{\n“paused”: true}", /line 2: .*curly quotes/],
    ["paused: null\nmaxRunningTurns:\n", /line 2: maxRunningTurns has no value/],
    ["pools:\n  a:\n    tokensPerMinute: 40.000\n", /line 3: .*"40.000" .* Write 40000 or 40\./],
    ["a: &a\n  b: *a\n", /nest at most/],
    ["#".repeat(2 ** 20 + 1), /larger than 1 MiB/],
  ];
  for (const [text, message] of faults) await expect(readConfigFile(box.write("c", text))).rejects.toThrow(message);
  await expect(readConfigFile(box.dir)).rejects.toThrow(/it is a directory/);
});
