import { type Environment, VeraError } from "@vera/core"
import type { Frame } from "playwright-core"

/** Resolves a step's URL against the base URL. Any scheme but HTTP would reach this machine's files or the browser. */
export const resolveUrl = (text: string, { baseUrl }: Environment): URL => {
  const url = URL.parse(text, baseUrl)
  if (url && /^https?:$/.test(url.protocol)) return url
  const advice = url || baseUrl ? "Use an http:// or https:// URL, or a path." : `Give the environment a "baseUrl".`
  throw new VeraError({ code: "steps_invalid", message: `"${text}" is not a URL that a test may open. ${advice}` })
}

export const secretOrigins = ({ baseUrl, origins = [] }: Environment): ReadonlyArray<string> =>
  [...(baseUrl === undefined ? [] : [baseUrl]), ...origins].map((url) => new URL(url).origin)

export const refusal = (url: string, environment: Environment): VeraError | undefined => {
  const origin = URL.parse(url)?.origin ?? "null"
  const allowed = secretOrigins(environment)
  if (allowed.includes(origin)) return undefined
  const place = origin === "null" ? "a page that has no origin" : origin
  return new VeraError({
    code: "secret_refused",
    message: `A secret would go to ${place}, and secrets go only to ${allowed.join(", ") || "the base URL"}. If that is part of the app, add it to the environment's "origins".`
  })
}

/** Throws unless a secret may go to this URL. */
export const allowSecret = (url: string, environment: Environment): void => {
  const error = refusal(url, environment)
  if (error) throw error
}

/** A blank or inline frame belongs to the document that made it. */
export const frameUrl = (frame: Frame | null): string =>
  frame?.url().startsWith("about:") ? frameUrl(frame.parentFrame()) : (frame?.url() ?? "")
