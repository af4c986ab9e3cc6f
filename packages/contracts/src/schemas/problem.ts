import * as Schema from "effect/Schema";
import type * as Types from "../errors.ts";
import { ERROR_STATUS } from "../errors.ts";
import { integer, object, oneOf, optional } from "./fields.ts";

export const Problem = object<Types.Problem>(
  {
    type: Schema.String,
    title: Schema.String,
    status: integer(400, 599),
    code: oneOf(...(Object.keys(ERROR_STATUS) as Types.ErrorCode[])),
    detail: Schema.String,
    field: optional(Schema.String),
  },
  "Problem",
);
