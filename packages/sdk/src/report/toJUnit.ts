import type { Status, TestResult } from "@vera/core"
import type { Artifact, StepRun } from "@vera/core/steps"
import { escapeUTF8 } from "entities/escape"
import { isExcused } from "../run/quarantine.ts"
import { describeAttempt, describeFailure, mainEvidence, tellingAttempt } from "./describeFailure.ts"
import { oneLine, printable } from "./printable.ts"
import { titleOf } from "./titleOf.ts"

export interface JUnitCase {
  readonly classname: string
  readonly name: string
  readonly file?: string | undefined
  readonly status: Status
  readonly durationMs: number
  /** Why it failed, was flaky, was skipped or did not run. */
  readonly message?: string | undefined
  /** The failures of the attempts before the last. */
  readonly retried?: ReadonlyArray<string> | undefined
  /** Paths or URLs. GitLab shows the first. */
  readonly attachments?: ReadonlyArray<string> | undefined
}

export interface JUnitSuite {
  readonly name: string
  readonly cases: ReadonlyArray<JUnitCase>
}

type Attributes = Readonly<Record<string, string | number | undefined>>

const mostMessageChars = 8000
/** A test that was cut short is an error: readers show a skipped one as if all were well. */
const elements = { failed: "failure", error: "error", cancelled: "error", skipped: "skipped" } as const

const open = (name: string, attributes: Attributes) =>
  `<${name}${Object.entries(attributes)
    .map(([key, value]) => (value === undefined ? "" : ` ${key}="${escapeUTF8(`${value}`)}"`))
    .join("")}>`

const parent = (name: string, attributes: Attributes, children: ReadonlyArray<string>) =>
  [open(name, attributes), ...children, `</${name}>`].join(children.length > 0 ? "\n" : "")

const text = (content: string) => escapeUTF8(printable(content, mostMessageChars))

const explained = (name: string, type: string, message: string, wrap = (content: string) => content) =>
  `${open(name, { message: oneLine(message.trim().split("\n")[0] ?? ""), type })}${wrap(text(message))}</${name}>`

const seconds = (durationMs: number) => (durationMs / 1000).toFixed(3)

const totals = (cases: ReadonlyArray<JUnitCase>) => {
  const having = (...statuses: Array<Status>) => cases.filter((it) => statuses.includes(it.status)).length
  return {
    tests: cases.length,
    failures: having("failed"),
    errors: having("error", "cancelled"),
    skipped: having("skipped"),
    time: seconds(cases.reduce((sum, it) => sum + it.durationMs, 0))
  }
}

/** JUnit XML that GitLab, Jenkins and GitHub's actions read alike. */
export const toJUnit = (suites: ReadonlyArray<JUnitSuite>): string => {
  const taken = new Map<string, number>()
  /** Of cases that share a name, GitLab counts only the first. */
  const unique = (classname: string, name: string): string => {
    const times = (taken.get(`${classname}\n${name}`) ?? 0) + 1
    taken.set(`${classname}\n${name}`, times)
    return times === 1 ? name : unique(classname, `${name} (${times})`)
  }
  const renderCase = ({ status, message, retried = [], attachments = [], ...it }: JUnitCase) => {
    const classname = oneLine(it.classname)
    const retry = (failure: string) =>
      explained(status === "flaky" ? "flakyFailure" : "rerunFailure", "failed", failure, (content) => {
        return `<stackTrace>${content}</stackTrace>`
      })
    const links = attachments.map((path) => `[[ATTACHMENT|${path}]]`).join("\n")
    const name = unique(classname, oneLine(it.name, 500))
    return parent(
      "testcase",
      { classname, name, file: it.file && oneLine(it.file, 1000), time: seconds(it.durationMs) },
      [
        ...(status === "passed" || status === "flaky" ? [] : [explained(elements[status], status, message || status)]),
        ...(status === "flaky" && retried.length === 0 ? [message || "It passed only on a retry."] : retried).map(
          retry
        ),
        ...(links ? [`<system-out>${text(links)}</system-out>`] : [])
      ]
    )
  }
  const body = suites.map(({ name, cases }) =>
    parent("testsuite", { name: oneLine(name), ...totals(cases) }, cases.map(renderCase))
  )
  const root = parent("testsuites", { name: "Vera", ...totals(suites.flatMap((suite) => suite.cases)) }, body)
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`
}

/** What to call an artifact in the report. By default, its `path`. */
export type Linker = (artifact: Artifact) => string

const attachmentsOf = (
  { run, artifacts = [] }: Pick<TestResult, "run" | "artifacts">,
  link: Linker = (it) => it.path
) => mainEvidence(tellingAttempt(run?.attempts) ?? { artifacts }).map(link)

const earlierFailures = (run: StepRun | undefined) => run?.attempts.slice(0, -1).map((it) => describeAttempt(it)) ?? []

/** One run as a suite with a case for each step that began, and one for the whole if the steps do not tell its fate. */
export const stepsAsSuite = (run: StepRun, link?: Linker): JUnitSuite => {
  const { name: classname, status } = run
  const last = run.attempts.at(-1)
  const whole = { message: describeFailure({ ...run, run }), retried: earlierFailures(run) }
  const attachments = attachmentsOf({ run }, link)
  const blamed = status === "failed" && last?.failure && last.steps[last.failure.step]
  const cases = (last?.steps ?? []).map((step, index): JUnitCase => {
    const name = `${index + 1}. ${step.title}`
    // A group's time is that of its steps, which have cases of their own.
    const durationMs = (last?.steps[index + 1]?.depth ?? 0) > step.depth ? 0 : step.durationMs
    if (step === blamed) return { classname, name, durationMs, status, ...whole, attachments }
    const failed = status === "failed" ? "failed" : "error"
    return { classname, name, durationMs, status: step.status === "failed" ? failed : "passed" }
  })
  if (!blamed && (status !== "passed" || cases.length === 0))
    cases.push({ classname, name: classname, status, durationMs: 0, ...whole, attachments })
  return { name: classname, cases }
}

type Result = Pick<TestResult, "name" | "file" | "status" | "durationMs" | "message"> &
  Partial<Pick<TestResult, "id" | "variants" | "run" | "artifacts" | "failedAt" | "quarantine">>

/** The results of many tests, as a suite for each file and a case for each test in each of its projects. */
export const resultsAsSuites = (results: ReadonlyArray<Result>, link?: Linker): Array<JUnitSuite> => {
  const byFile = new Map<string, Array<JUnitCase>>()
  for (const result of results) {
    const { file, run, variants = [] } = result
    const title = titleOf(result)
    const shared = { classname: file, file, retried: earlierFailures(run), attachments: attachmentsOf(result, link) }
    const cases =
      variants.length > 1
        ? variants.map((it) => ({ ...shared, ...it, name: `${title} [${it.project || it.suite}]` }))
        : [{ ...result, ...shared, name: title, message: describeFailure(result) }]
    // JUnit knows no warning, and a failure would turn the build red.
    const told = cases.map(
      (it): JUnitCase =>
        isExcused({ ...result, status: it.status })
          ? {
              ...it,
              status: "skipped",
              message: `Failed in quarantine: ${result.quarantine?.reason}\n${it.message ?? ""}`
            }
          : it
    )
    if (!byFile.get(file)?.push(...told)) byFile.set(file, told)
  }
  return Array.from(byFile, ([name, cases]) => ({ name, cases }))
}
