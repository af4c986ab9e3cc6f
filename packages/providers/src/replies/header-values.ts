/** The headers of a call or a reply, by their names in lower case, whichever HTTP client read them. */
export interface HeaderValues {
  readonly [name: string]: string | string[] | undefined;
  readonly "content-type"?: string | undefined;
  readonly "content-encoding"?: string | undefined;
}
