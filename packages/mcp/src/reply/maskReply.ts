import type { Secrets } from "@vera/catalog/inside"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type { Reply } from "./Reply.ts"

/** Vera's own words and ids, which a secret as short as `pass` would otherwise spoil. */
const isOwn = (field: string) => /^(status|code|next|image|cursor|\w+Id)$/.test(field)

const masked = (value: unknown, secrets: Secrets): unknown => {
  if (Array.isArray(value)) return value.map((it) => masked(it, secrets))
  if (Predicate.isRecord(value)) return Record.map(value, (it) => masked(it, secrets))
  return Predicate.isString(value) ? secrets.mask(value) : value
}

/** Runs mask what they see. This is for all else, such as a test or an issue into which somebody typed a password. */
export const maskReply = (reply: Reply, secrets: Secrets): Reply =>
  Record.map(reply, (value, field) => (isOwn(field) ? value : masked(value, secrets)))
