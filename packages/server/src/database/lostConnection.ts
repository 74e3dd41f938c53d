import { SqlError } from "@effect/sql/SqlError"
import type { VeraError } from "@vera/core"
import { storeUnavailable } from "./Database.ts"

const causesOf = (error: unknown): Array<Error> => (error instanceof Error ? [error, ...causesOf(error.cause)] : [])

/** node-postgres gives its own errors no code. */
const isOfConnection = (error: Error) =>
  /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|57P0\d)$/.test(Object(error).code) ||
  /^Connection terminated|is not queryable$/.test(error.message)

/** What to say if `error` comes of Postgres going away. The advice of the work that it cut short would mislead. */
export const lostConnection = (error: unknown): VeraError | undefined =>
  causesOf(causesOf(error).find((it) => it instanceof SqlError)).some(isOfConnection)
    ? storeUnavailable("Lost the connection to Postgres", "Check that it is running, and try again.")(error)
    : undefined
