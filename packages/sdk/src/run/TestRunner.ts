import * as Context from "effect/Context"
import { runTests } from "./runTests.ts"

/** How use cases run their tests: here, unless a server takes part. */
export class TestRunner extends Context.Reference<TestRunner>()("vera/TestRunner", {
  defaultValue: () => ({ run: runTests })
}) {}
