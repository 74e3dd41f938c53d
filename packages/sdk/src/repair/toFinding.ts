import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type LoadedTest, spliceTargets } from "@vera/catalog/steps"
import type { TestCase } from "@vera/core"
import { refusal, type StepChange } from "@vera/core/repair"
import type { Finding } from "./Repairer.ts"

/** The finding for a step test whose changes are proven. */
export const toFinding = (
  root: string,
  test: TestCase,
  loaded: LoadedTest,
  changes: ReadonlyArray<StepChange>
): Finding => {
  const splices = spliceTargets(loaded, changes)
  if (!splices) {
    const message = `${changes[0]?.after} would repair it, but ${loaded.placeOf(changes[0]?.path ?? [])} is written so that it cannot be changed alone. Edit it by hand.`
    return { test, refusal: refusal("not-editable", message) }
  }
  const markLength = (file: string) => +readFileSync(join(root, file), "utf8").startsWith("\uFEFF")
  const inputs = Object.keys(loaded.test.groups ?? {}).map((name) => loaded.sourceOf(["groups", name]).document.name)
  const proven = {
    changes: changes.map(({ path, from, to, ...change }) => change),
    splices: splices.map((it) => ({ ...it, start: it.start + markLength(it.file) })),
    inputs
  }
  return { test, proven }
}
