import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { dirname, relative, resolve } from "node:path"
import { checkReplaceable } from "@vera/catalog"
import { byGravity, VeraError } from "@vera/core"
import type { Artifact } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import { mainEvidence } from "./describeFailure.ts"
import { type Summary, toHtml } from "./toHtml.ts"
import { type JUnitSuite, resultsAsSuites, stepsAsSuite, toJUnit } from "./toJUnit.ts"

export interface ReportFiles {
  readonly junit?: string | undefined
  readonly html?: string | undefined
}

/** Before base64, which adds a third. */
const embeddedBytes = 24 * 2 ** 20

/** Each attempt's main screenshot comes first, then videos and traces, then the other pictures; the gravest first. */
const chooseEmbedded = ({ results }: Summary): Set<Artifact> => {
  const attempts = results
    .toSorted(byGravity)
    .flatMap(({ run, artifacts = [] }) => run?.attempts.toReversed() ?? [{ artifacts }])
  const main = attempts.flatMap(mainEvidence)
  const pictures = main.filter(({ kind }) => kind === "screenshot")
  const all = [...new Set([...pictures, ...main, ...attempts.flatMap((it) => it.artifacts)])]
  let left = embeddedBytes
  return new Set(
    all.filter(({ path }) => {
      const size = existsSync(path) ? statSync(path).size : Number.POSITIVE_INFINITY
      if (size > left) return false
      left -= size
      return true
    })
  )
}

const junitOf = ({ results, status, exitReason, isByStep }: Summary) => {
  const link = ({ path }: Artifact) => relative(process.env.CI_PROJECT_DIR ?? "", path)
  const [first] = results
  const suites = isByStep && first?.run ? [stepsAsSuite(first.run, link)] : resultsAsSuites(results, link)
  const cases = suites.flatMap((suite) => suite.cases)
  // Readers judge by the cases alone, and Jenkins fails a report that has none.
  const isTold = status === "passed" ? cases.length > 0 : cases.some((it) => /failed|error|cancelled/.test(it.status))
  const verdict: JUnitSuite = {
    name: "Vera",
    cases: [{ classname: "Vera", name: "The run as a whole", status, durationMs: 0, message: exitReason }]
  }
  return toJUnit(isTold ? suites : [...suites, verdict])
}

const checkTargets = ({ junit, html }: ReportFiles) =>
  Effect.gen(function* () {
    if (junit !== undefined && html !== undefined && resolve(junit) === resolve(html))
      return yield* new VeraError({ code: "usage", message: `Both reports would be ${html}. Give each its own file.` })
    if (junit !== undefined) yield* checkReplaceable(junit, "junit")
    if (html !== undefined) yield* checkReplaceable(html, "html")
  })

/** Writes the reports that are asked for, or none if one would replace a file that is no such report. */
export const writeReports = (summary: Summary, { junit, html }: ReportFiles) => {
  const write = (file: string | undefined, render: () => string) =>
    Effect.try({
      try: () => {
        if (file === undefined) return
        mkdirSync(dirname(resolve(file)), { recursive: true })
        writeFileSync(file, render())
      },
      catch: (cause) => new VeraError({ code: "store_unavailable", message: `Cannot write ${file}: ${cause}`, cause })
    })
  return Effect.all(
    [
      checkTargets({ junit, html }),
      write(junit, () => junitOf(summary)),
      write(html, () => {
        const chosen = chooseEmbedded(summary)
        return toHtml(summary, (it) => (chosen.has(it) ? readFileSync(it.path, "base64") : undefined))
      })
    ],
    { discard: true }
  )
}
