import type { TestKind } from "./TestCase.ts"

/** The identity of a test. It outlives edits to the test's body and moves within its file. */
export const testId = (kind: TestKind, file: string, titlePath: ReadonlyArray<string>): string =>
  `${kind}:${[file, ...titlePath].map((part) => part.replace(/[\\›]/g, "\\$&")).join(" › ")}`

/** The file of a test's id, then its titles. */
export const partsOfTestId = (id: string): Array<string> =>
  id
    .slice(id.indexOf(":") + 1)
    .split(" › ")
    .map((part) => part.replace(/\\([\\›])/g, "$1"))
