import type { Sql } from "../database/Database.ts"

/** The condition that a row is about a test, in the form that its indexes have. */
export const isOfTest = (sql: Sql, testKey: string | undefined) =>
  testKey !== undefined && sql`md5(test_key) = md5(${testKey})`
