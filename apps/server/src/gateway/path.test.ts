import { canonicalPath } from "@turngate/providers";
import * as fc from "effect/FastCheck";
import { expect, test } from "vitest";
import { mix } from "../testing/arbitraries.ts";
import { joinPath, parseGatewayPath } from "./path.ts";

test("a path is refused, or stays under the base path", () => {
  const rests = mix(["/", "/", ".", "..", "%2e", "%2F", "%25", "\\", ";", "v1", "x", "@", "?", "#"], 7);
  fc.assert(
    fc.property(rests, (rest) => {
      let path;
      try {
        path = joinPath("/base/v1", parseGatewayPath(`/gateway/p/${rest}`).segments);
        canonicalPath(path);
      } catch (error) {
        expect(error.code).toBe("invalid_request");
        return;
      }
      expect(new URL(path, "http://upstream.test").href).toMatch(/^http:\/\/upstream\.test\/base\/v1(\/|$)/);
    }),
    { numRuns: 3000 },
  );
});
