import type { IncomingMessage, ServerResponse } from "node:http";
import type { Route } from "@turngate/contracts";
import type { Role, RoleOf } from "../tokens/tokens.ts";
import type { Reply } from "./replies.ts";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** `undefined` only where the endpoint is open to anyone. */
  role: Role | undefined;
  roleOf: RoleOf;
  /** The session or turn from inside which an operator's change is made. */
  operatedBy?: string;
  /** The path's fields, still percent-encoded. */
  params: Record<string, string>;
  /** What follows the "?", still percent-encoded. */
  query: string;
}

export interface Endpoint extends Pick<Route, "method" | "path"> {
  access: "anyone" | Role;
  /** What it throws is answered as a problem. If it ends `response` itself, its reply is ignored. */
  handle(exchange: Exchange): Reply | Promise<Reply>;
}

type Match =
  | { endpoint: Endpoint; params: Record<string, string> }
  /** No methods: no such path. */
  | { endpoint: undefined; methods: string[] };

/**
 * Matches whole segments before any is decoded, so that an id may hold any character, and tells a wrong
 * method from a wrong path.
 */
export function makeRouter(endpoints: readonly Endpoint[]): (method: string, path: string) => Match {
  const patterns = endpoints.map((endpoint) => ({ endpoint, parts: endpoint.path.split("/") }));
  return (method, path) => {
    const segments = path.split("/");
    const methods: string[] = [];
    for (const { endpoint, parts } of patterns) {
      if (parts.length !== segments.length) continue;
      if (!parts.every((part, index) => (part[0] === ":" ? segments[index] !== "" : part === segments[index])))
        continue;
      if (endpoint.method !== (method === "HEAD" ? "GET" : method)) {
        methods.push(endpoint.method);
        continue;
      }
      const params: Record<string, string> = {};
      parts.forEach((part, index) => {
        if (part[0] === ":") params[part.slice(1)] = segments[index] ?? "";
      });
      return { endpoint, params };
    }
    return { endpoint: undefined, methods };
  };
}

export function pathFields(route: Pick<Route, "path">): string[] {
  return route.path.split("/").flatMap((part) => (part[0] === ":" ? [part.slice(1)] : []));
}

export function hasBody(route: Pick<Route, "method">): boolean {
  return route.method !== "GET" && route.method !== "DELETE";
}
