import type { Secrets } from "@vera/catalog/inside"

/** Masks every string of a JSON value. Keys and numbers stay, so that a short secret cannot break its structure. */
export function maskValue<A>(secrets: Secrets, value: A): A
export function maskValue(secrets: Secrets, value: unknown): unknown {
  if (typeof value === "string") return secrets.mask(value)
  if (Array.isArray(value)) return value.map((item) => maskValue(secrets, item))
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskValue(secrets, item)]))
}
