import { ROUTES, type Route, STREAM_ROUTES } from "@turngate/contracts";
import {
  type CallName,
  fieldsOf,
  jsonSchemaOf,
  Problem,
  SCHEMAS,
  type Schema,
  struct,
} from "@turngate/contracts/schemas";
import { json, type Reply } from "../http/replies.ts";
import { type Endpoint, hasBody, pathFields } from "../http/router.ts";
import { HTTP_ONLY_PATHS } from "./http-only.ts";

type Describe = (schema: Schema) => object;

function content(type: string, schema: object): object {
  return { content: { [type]: { schema } } };
}

function successesOf(name: CallName, describe: Describe): object {
  if (name === "submit") {
    const turn = content("application/json", describe(SCHEMAS.get.output));
    return {
      200: { description: "A repeat: the turn as it is now", ...turn },
      201: { description: "Created", ...turn },
    };
  }
  const output = describe(SCHEMAS[name].output);
  if (name in STREAM_ROUTES) {
    const description = "Server-sent events. The schema is that of each event's data.";
    return { 200: { description, ...content("text/event-stream", output) } };
  }
  return { 200: { description: "Success", ...content("application/json", output) } };
}

function operationOf(name: CallName, route: Route, describe: Describe): object {
  const inPath = new Set(pathFields(route));
  const fields = Object.entries(fieldsOf(SCHEMAS[name].input));
  const inBody = hasBody(route) ? fields.filter(([field]) => !inPath.has(field)) : [];
  const parameters = fields
    .filter((entry) => !inBody.includes(entry))
    .map(([field, { schema, isOptional }]) => ({
      name: field,
      in: inPath.has(field) ? "path" : "query",
      required: !isOptional,
      schema: describe(schema),
    }));
  const requestBody =
    inBody.length === 0
      ? undefined
      : {
          required: inBody.some(([, { isOptional }]) => !isOptional),
          ...content("application/json", describe(struct(Object.fromEntries(inBody)))),
        };
  return {
    operationId: name,
    summary: route.summary,
    description: route.operatorOnly ? "Needs the operator's token." : undefined,
    parameters,
    requestBody,
    responses: { ...successesOf(name, describe), default: { $ref: "#/components/responses/Problem" } },
  };
}

function makeDocument(): object {
  const schemas = {};
  const describe: Describe = (schema) => jsonSchemaOf(schema, schemas);

  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries({ ...ROUTES, ...STREAM_ROUTES })) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(name as CallName, route, describe) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "turngate", version: "1", description: "Decides when an AI agent's next turn may start." },
    security: [{ token: [] }],
    paths: { ...paths, ...HTTP_ONLY_PATHS },
    components: {
      schemas,
      responses: {
        Problem: {
          description: "A refusal or a failure",
          ...content("application/problem+json", describe(Problem)),
        },
      },
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "The text of client.token or operator.token" },
      },
    },
  };
}

export function openApiEndpoint(): Endpoint {
  let reply: Reply | undefined;
  return {
    method: "GET",
    path: "/openapi.json",
    access: "anyone",
    handle: () => (reply ??= json(200, makeDocument())),
  };
}
