import { findPostgres } from "../../../scripts/findPostgres.mjs"

export { createDatabase, freePort, startPostgres } from "../../../scripts/startPostgres.mjs"

/** CI never skips Postgres: there, a missing one fails the tests that need it. */
export const hasPostgres = findPostgres() !== undefined || Boolean(process.env.CI)
