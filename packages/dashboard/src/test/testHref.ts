import { Id } from "@vera/sdk/api"
import * as Schema from "effect/Schema"

/** The page of a saved test, or of a repository's, below a project's `path`. */
export const testHref = (path: string, testKey: string) =>
  Schema.is(Id)(testKey)
    ? `${path}/tests/${testKey}`
    : `${path}/tests/repository?${new URLSearchParams({ key: testKey })}`
