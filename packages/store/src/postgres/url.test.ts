import { afterEach, expect, test, vi } from "vitest";
import { waysToConnect } from "./tls.ts";
import { readStoreUrl } from "./url.ts";

// Nothing here connects.
const linksOf = (url: string): string[] =>
  waysToConnect(readStoreUrl(url)).map(({ ssl }) => {
    if (!ssl) return "plain";
    return ssl.rejectUnauthorized && !ssl.checkServerIdentity ? "verified" : "unverified";
  });

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["db.invalid/d", ["verified"]],
  ["192.0.2.1/d", ["verified"]],
  ["[2001:db8::1]/d?sslmode=", ["verified"]],
  ["127.0.0.1/d?host=db.invalid", ["verified"]],
  ["db.invalid/d?ssl=true", ["verified"]],
  ["db.invalid/d?sslnegotiation=postgres&channel_binding=disable", ["verified"]],
  ["db.invalid/d?sslmode=require", ["unverified"]],
  ["db.invalid/d?sslmode=disable", ["plain"]],
  ["db.invalid/d?ssl=false", ["plain"]],
  ["127.0.0.1/d", ["unverified", "plain"]],
  ["[::1]/d", ["unverified", "plain"]],
  ["%2Frun%2Fpostgresql/d", ["plain"]],
])("case 105: the link to %s is %j", (rest, expected) => {
  expect(linksOf(`postgres://u:p@${rest}`)).toEqual(expected);
});

test("case 105: a host from the environment is verified too", () => {
  vi.stubEnv("PGHOST", "db.invalid");
  expect(linksOf("postgres:///d")).toEqual(["verified"]);
});

test.each([
  ["channel_binding=require", /channel_binding is not supported.*verify-full/],
  ["gssencmode=require", /gssencmode/],
  ["require_auth=scram-sha-256", /require_auth/],
  ["sslcrl=revoked.pem", /sslcrl/],
  ["target_session_attrs=read-write", /target_session_attrs/],
  ["sslnegotiation=direct", /sslnegotiation/],
  ["sslmod=verify-full", /"sslmod" is not supported/],
  ["constructor=1", /"constructor" is not supported/],
  ["ssl=true&sslmode=disable", /agree with sslmode/],
  ["options=-c%20statement_timeout%3D0", /statement_timeout/],
  ["connect_timeout=soon", /connect_timeout/],
  ["host=a,b", /one server/],
])("case 105: %s is refused", (query, expected) => {
  expect(() => linksOf(`postgres://u:p@db.invalid/d?${query}`)).toThrow(expected);
});

test("case 105: a demand in the environment is not ignored either", () => {
  vi.stubEnv("PGCHANNELBINDING", "require");
  expect(() => linksOf("postgres://db.invalid/d")).toThrow("PGCHANNELBINDING is not supported");
  expect(linksOf("postgres://db.invalid/d?channel_binding=disable")).toEqual(["verified"]);
});

test.each([
  "postgres://u:12/SECRET@db.invalid/d",
  "postgres://u:12?SECRET@db.invalid/d",
  "postgres://u:12#SECRET@db.invalid/d",
  "postgres://u:a@SECRET/b@db.invalid/d",
  "postgres://u@db.invalid/d?password=a&SECRET",
  "host=db.invalid password=SECRET",
])("case 105: the password of %s is not quoted", (url) => {
  expect(() => readStoreUrl(url)).toThrow(/^store: (?!.*SECRET)/);
});
