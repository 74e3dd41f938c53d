import { hasPostgres, startPostgres } from "./postgres.ts"
import { startSeaweed, weed } from "./seaweed.ts"

/**
 * One Postgres for all the server's test files, in which each test server makes a database. SeaweedFS starts here
 * because it holds writes back for its first 15 seconds, which other files then fill.
 */
export default async ({ provide }) => {
  const [postgres, seaweed] = await Promise.all([hasPostgres ? startPostgres() : undefined, weed && startSeaweed()])
  provide("postgresUrl", postgres?.url)
  provide("s3Config", seaweed?.config)
  return () => Promise.all([postgres?.close(), seaweed?.close()])
}
