import type { Report, TestResult } from "@vera/core"

export interface Place {
  readonly file: string
  readonly line?: number | undefined
}

/** Finds where to point for a result: at the step that failed, or else at the test. */
export const placeFinder = ({ tests }: Pick<Report, "tests">) => {
  const lines = new Map(tests.map((test) => [test.id, test.line]))
  return ({ id, file, failedAt = "" }: TestResult): Place => {
    const [, path, line] = /^(.+):(\d+):\d+$/.exec(failedAt) ?? []
    return path ? { file: path, line: Number(line) } : { file, line: lines.get(id) || undefined }
  }
}
