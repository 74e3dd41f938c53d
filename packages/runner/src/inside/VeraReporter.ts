import type { Reporter, Suite, TestCase, TestError, TestResult } from "@playwright/test/reporter"
import { enclosingSuites, identify } from "@vera/catalog/inside"
import type { Link } from "../channel/Link.ts"

export interface ReportTarget {
  readonly link: Link
  readonly root: string
  readonly onBegin: () => void
}

const describe = ({ message, value }: TestError) => message ?? value ?? "An unknown error."

const maxInlineBytes = 5_000_000

const toSpecAttachment = ({ name, contentType, path, body }: TestResult["attachments"][number]) =>
  name.startsWith("_") || (body?.length ?? 0) > maxInlineBytes
    ? []
    : { name, contentType, path, base64: body?.toString("base64") }

/** Added through `PW_TEST_REPORTER`, which every version honours beside the user's own reporters. */
export class VeraReporter implements Reporter {
  /** Absent in a Playwright that the tests themselves start. */
  static target: ReportTarget | undefined

  printsToStdio() {
    return false
  }

  onBegin(_: unknown, suite: Suite) {
    const { target } = VeraReporter
    if (!target) return
    target.onBegin()
    const runs = suite.allTests().map((test) => {
      const { id, project } = identify(target.root, test)
      const isSerial = enclosingSuites(test).some((it) => Reflect.get(it, "_parallelMode") === "serial")
      return {
        key: test.id,
        id,
        project,
        retries: test.retries,
        isSerial,
        isSkipped: test.expectedStatus === "skipped"
      }
    })
    target.link.send({ type: "planned", runs })
  }

  onTestBegin(test: TestCase, result: TestResult) {
    // Playwright also announces the tests that it gives up on, with no worker.
    if (result.workerIndex >= 0) VeraReporter.target?.link.send({ type: "began", key: test.id })
  }

  onTestEnd(test: TestCase, { retry, status, duration, errors, attachments }: TestResult) {
    const attempt = {
      key: test.id,
      retry,
      status,
      expectedStatus: test.expectedStatus,
      durationMs: Math.max(0, duration),
      errors: errors.map(describe),
      attachments: status === test.expectedStatus ? [] : attachments.flatMap(toSpecAttachment),
      skipReason: test.annotations.find(({ type }) => type === "skip" || type === "fixme")?.description
    }
    VeraReporter.target?.link.send({ type: "attempted", attempt })
  }

  onError(error: TestError) {
    VeraReporter.target?.link.send({ type: "error", message: describe(error) })
  }

  async onEnd() {
    VeraReporter.target?.link.send({ type: "ended" })
    await VeraReporter.target?.link.flush()
  }
}
