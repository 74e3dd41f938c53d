import { canonical } from "../plain.ts"
import type { StepPath } from "../steps/StepRun.ts"
import type { StepTest } from "../steps/StepTest.ts"
import { valueAt } from "../steps/valueAt.ts"
import type { StepChange } from "./Change.ts"

type Edit = Pick<StepChange, "path" | "from" | "to">

function replaceAt<A>(value: A, path: StepPath, part: unknown): A
function replaceAt(value: unknown, [key, ...rest]: StepPath, part: unknown): unknown {
  if (key === undefined) return part
  const inner = replaceAt(valueAt(value, [`${key}`]), rest, part)
  return Array.isArray(value) ? value.with(Number(key), inner) : { ...Object(value), [key]: inner }
}

/** The test with each target replaced. Undefined if one of them is no longer as the change found it. */
export const applyChanges = (test: StepTest, changes: ReadonlyArray<Edit>): StepTest | undefined =>
  changes.every(({ path, from }) => canonical(valueAt(test, path.map(String))) === canonical(from))
    ? changes.reduce((edited, { path, to }) => replaceAt(edited, path, to), test)
    : undefined

/** What undoes these changes. */
export const reverseChanges = (changes: ReadonlyArray<Edit>): Array<Edit> =>
  changes.map(({ path, from, to }) => ({ path, from: to, to: from }))
