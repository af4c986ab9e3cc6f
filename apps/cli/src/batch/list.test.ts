import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { parseList } from "./list.ts";

async function read(content: string | Buffer, verbatim = false) {
  const bytes = Readable.from([...Buffer.from(content)].map((byte) => Uint8Array.of(byte)));
  const lines = [];
  for await (const { number, text } of parseList(bytes, "list", verbatim)) lines.push(`${number}:${text}`);
  return lines;
}

it.for([
  "é\nb c\n",
  "\ufeffé\r\nb c",
  "é\rb c\r",
  "é\r\r\nb c\r\r\n",
  " é\t\n\ufeffb c\n\n# note\n",
  Buffer.from("\ufeffé\r\nb c\r\n", "utf16le"),
  Buffer.from("é\nb c\n", "utf16le").swap16(),
])("reads form %# of a list, a byte at a time", async (content) => {
  expect(await read(content)).toEqual(["1:é", "2:b c"]);
});

it("keeps every line when verbatim", async () => {
  expect(await read(" a \r\n\r\n#b\r\n", true)).toEqual(["1: a ", "2:", "3:#b"]);
});

it("names the line that is in a legacy code page", async () => {
  await expect(read(Buffer.from("a\né\n", "latin1"))).rejects.toThrow("list, line 2: this is not UTF-8");
});
