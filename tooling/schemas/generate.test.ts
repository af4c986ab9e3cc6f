import { expect, test } from "vitest";
import { generate } from "./generate.mjs";

const bodyOf = (text) => generate({ "a.ts": text, "b.ts": "export interface Base { id: Name }" }, ["Body"]);

test("a field's type becomes its schema, after the types that it uses", () => {
  const text = bodyOf("export interface Body extends Base { size?: Integer<1, typeof BOUNDS.pageSize> | null }");
  expect(text).toContain("size: s.optional(s.union(values.Integer(1, contracts.BOUNDS.pageSize), s.nothing)),");
  expect(text).toMatch(/^const Base = .*^export const Body = s\.named\("Body", s\.merge\(Base, /ms);
});

test.each([
  ["at: Date", "a.ts:2: Date is not a type of the contracts"],
  ["run(): void", "a.ts:2: only a plain field"],
  ["anything: unknown", "a.ts:2: no schema can be made of `unknown`"],
  ["pair: [first: Name, second?: Name]", "a.ts:2: no schema can be made of `second?: Name`"],
  ["next: Body", "a.ts:1: Body contains itself"],
])("%s is refused, with its line", (field, message) => {
  expect(() => bodyOf(`export interface Body {\n${field} }`)).toThrow(message);
});
