import { existsSync } from "node:fs"
import { join } from "node:path"
import { placeOfStepFile } from "@vera/catalog"
import type { Suite, TestCase } from "@vera/core"
import { append } from "@vera/core/plain"
import type { Snapshot } from "../git/Snapshot.ts"

/** Which step tests depend on a file: as their own, a group, a role's login or an upload. */
export class StepInputs {
  private readonly users = new Map<string, Array<TestCase>>()
  private readonly folders: ReadonlyArray<string>

  constructor(suites: ReadonlyArray<Suite>) {
    for (const test of suites.flatMap((suite) => suite.tests))
      for (const path of test.kind === "steps" ? [test.file, ...(test.inputs ?? [])] : [])
        append(this.users, path, test)
    this.folders = [...this.users.keys()].filter((path) => path.endsWith("/"))
  }

  usersOf(path: string): ReadonlyArray<TestCase> {
    const own = this.users.get(path) ?? []
    if (own.some((test) => test.file === path)) return own
    const around = this.folders.filter((folder) => folder === "./" || path.startsWith(folder))
    return [...own, ...around.flatMap((folder) => this.users.get(folder) ?? [])]
  }

  /** Those that exist and that git ignores. */
  unseenBy({ root, files }: Snapshot): Array<string> {
    return [...this.users.keys()].filter((it) => !files.has(it) && !it.endsWith("/") && existsSync(join(root, it)))
  }

  /** The tests, groups and roles among them. */
  stepFiles(): Array<string> {
    return [...this.users.keys()].filter(placeOfStepFile)
  }
}
