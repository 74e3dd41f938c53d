import type { SqlError } from "@effect/sql/SqlError"
import { ApiError, refuse } from "@vera/sdk/api"

export const uniqueViolation = "23505"

/** Postgres's five-character code, which an error of the connection lacks. */
export const sqlStateOf = ({ cause }: SqlError): string | undefined =>
  cause instanceof Error && "severity" in cause && "code" in cause ? `${cause.code}` : undefined

export const diskFull = () =>
  refuse("unavailable", "The server's disk is full, so this was not saved. Its operator must free some space.")

/** What a database error means to the caller. Nothing, when it is a fault of the server's own. */
export const refusalOf = (error: SqlError): ApiError | undefined => {
  const state = sqlStateOf(error) ?? "08"
  if (/^(22|54)/.test(state))
    return refuse("invalid_request", "A value cannot be stored or looked up: it holds a NUL, or is out of range.")
  if (state === uniqueViolation) return refuse("conflict", "This exists already.")
  if (state === "23503") return refuse("not_found", "Something that this refers to is not in this workspace.")
  if (state === "53100") return diskFull()
  if (!/^(08|40|53|57|58)/.test(state)) return undefined
  const message = "The database is not answering. Try again shortly."
  return new ApiError({ code: "unavailable", message, retryAfterSeconds: 1 })
}
