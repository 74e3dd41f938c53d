import type { OriginHeaders } from "../plain.ts"
import { VeraError } from "../VeraError.ts"
import type { Environment } from "./Environment.ts"

/** An environment's `headers`, given the values of its secrets. It throws a `VeraError` that quotes no value. */
export const originHeaders = (
  { baseUrl, headers = {}, secrets = [] }: Environment,
  values: Readonly<Record<string, string | undefined>>
): OriginHeaders | undefined => {
  const entries = Object.entries(headers).map(([header, name]) => {
    const value = secrets.includes(name) ? values[name]?.trim() : undefined
    if (value && /^[\t\x20-\x7e]+$/.test(value)) return [header.toLowerCase(), value]
    // A user who mistook the name for the value has put a secret there.
    const problem = value
      ? "holds a character that a header cannot"
      : 'is not set, or is not among the environment\'s "secrets"'
    throw new VeraError({ code: "secret_missing", message: `The variable that the header ${header} names ${problem}.` })
  })
  if (entries.length === 0) return undefined
  if (!baseUrl)
    throw new VeraError({ code: "config_invalid", message: "Headers go to the base URL alone, so give one." })
  return { origin: new URL(baseUrl).origin, headers: Object.fromEntries(entries) }
}
