import { expect, test } from "vitest";
import { without } from "./objects.ts";

test("a copy lacks the keys, and keeps one named __proto__ as a field for validation to refuse", () => {
  const source = JSON.parse('{"a":1,"__proto__":{"startNow":true},"b":2}');
  const copy = without(source, ["b"]);
  expect(Object.keys(copy)).toEqual(["a", "__proto__"]);
  expect(copy.startNow).toBeUndefined();
  expect(source.b).toBe(2);
});
