import { hasPostgres, startPostgres } from "./postgres.ts"

/** One Postgres for all the server's test files. Each test server makes a database of its own there. */
export default async ({ provide }) => {
  if (!hasPostgres) return
  const postgres = await startPostgres()
  provide("postgresUrl", postgres.url)
  return postgres.close
}
