import type { StepOf } from "@vera/core/steps"
import { parseJson } from "../source/loose.ts"

export type HttpStep = StepOf<"http">
export type Body = Pick<HttpStep, "json" | "form" | "multipart" | "body">
export type Multipart = NonNullable<HttpStep["multipart"]>

export const isJsonType = (contentType: string): boolean => /[/+]json\b/i.test(contentType)

/** A body as JSON, unless that would round one of its numbers. */
export const exactJson = (body: string): unknown =>
  /[:,[]\s*-?[\d.]{16}/.test(body) ? undefined : (parseJson(body) ?? undefined)

/** The runner writes the content type of a form, with its boundary, and that of plain JSON. */
export const withContentType = (
  headers: Iterable<readonly [string, string]>,
  body: Body,
  contentType: string
): Record<string, string> => {
  const all = new Map<string, [string, string]>()
  for (const [name, value] of headers) {
    const earlier = all.get(name.toLowerCase())
    all.set(name.toLowerCase(), [name, earlier ? `${earlier[1]}${/^cookie$/i.test(name) ? ";" : ","} ${value}` : value])
  }
  const type = all.get("content-type")?.[1] ?? contentType
  const isImplied = body.form || body.multipart || (body.json !== undefined && type === "application/json")
  if (isImplied) all.delete("content-type")
  else if (type && (body.json !== undefined || body.body !== undefined)) all.set("content-type", ["Content-Type", type])
  return Object.fromEntries(all.values())
}

/** Time for a test of this many requests, where the default may not do. */
export const timeoutFor = (requests: number): number | undefined =>
  requests > 5 ? Math.min(30_000 + requests * 5000, 3_600_000) : undefined
