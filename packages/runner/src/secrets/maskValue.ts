import type { Secrets } from "@vera/catalog/inside"

const minMaskedKeyLength = 10

/** Masks every string of a JSON value. Short keys stay, so that a secret such as `name` cannot break its structure. */
export function maskValue<A>(secrets: Secrets, value: A): A
export function maskValue(secrets: Secrets, value: unknown): unknown {
  if (typeof value === "string") return secrets.mask(value)
  if (Array.isArray(value)) return value.map((item) => maskValue(secrets, item))
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key.length < minMaskedKeyLength ? key : secrets.mask(key),
      maskValue(secrets, item)
    ])
  )
}
