import { BOUNDS, isJsonObject, type Route, TurngateError } from "@turngate/contracts";
import { invalid } from "./options.ts";

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function tooLarge(): TurngateError {
  return new TurngateError("too_large", `The request is over ${BOUNDS.bodyBytes} bytes: send less`);
}

/** Refuses what `JSON.stringify` would throw on, or quietly turn into something else. */
function checkJson(fields: Record<string, unknown>): void {
  let values = 0;
  const visit = (value: unknown, field: string, depth: number): void => {
    // Shared references can make a small value astronomically large as text.
    if (++values > BOUNDS.bodyBytes) throw tooLarge();
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
    if (typeof value !== "object" || !(Array.isArray(value) || isPlain(value))) {
      throw invalid(field, "must be plain JSON: no NaN, Infinity, BigInt, function or class instance");
    }
    if (depth > BOUNDS.jsonDepth) throw invalid(field, `must nest at most ${BOUNDS.jsonDepth} levels, with no cycle`);
    if (Array.isArray(value)) for (const item of value) visit(item, field, depth + 1);
    else for (const item of Object.values(value)) if (item !== undefined) visit(item, field, depth + 1);
  };
  for (const [field, value] of Object.entries(fields)) if (value !== undefined) visit(value, field, 1);
}

function escape(field: string, value: string): string {
  try {
    return encodeURIComponent(value);
  } catch {
    throw invalid(field, "must be well-formed Unicode");
  }
}

function segment(field: string, value: unknown): string {
  // A URL parser would resolve dots away, and the call would reach another route.
  if (typeof value !== "string" || /^\.{0,2}$/.test(value) || value.length > BOUNDS.nameLength) {
    throw invalid(field, `must be a string of 1 to ${BOUNDS.nameLength} characters, other than "." and ".."`);
  }
  return escape(field, value);
}

function parameter([field, value]: [string, unknown]): string {
  if (typeof value === "object") throw invalid(field, "must be a string or a number");
  return `${escape(field, field)}=${escape(field, String(value))}`;
}

/** Spreads an operation's input over its route's path, and its query or body. */
export function encodeRequest(route: Route, input: unknown): { path: string; body: string | undefined } {
  if (!isJsonObject(input) || !isPlain(input)) throw invalid("input", "must be a plain object");
  const rest = { ...input };
  const path = route.path.replace(/:(\w+)/g, (_match, field: string) => {
    delete rest[field];
    return segment(field, input[field]);
  });
  checkJson(rest);
  if (route.method === "GET" || route.method === "DELETE") {
    const query = Object.entries(rest).filter(([, value]) => value !== undefined);
    return { path: query.length === 0 ? path : `${path}?${query.map(parameter).join("&")}`, body: undefined };
  }
  const body = JSON.stringify(rest);
  // A server may cut off an oversized upload, which would look like an outage and be retried.
  if (body.length * 3 > BOUNDS.bodyBytes && new TextEncoder().encode(body).length > BOUNDS.bodyBytes) throw tooLarge();
  return { path, body };
}
