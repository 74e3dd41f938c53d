import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { stepFilesIn, stepFolder, withoutExtension } from "@vera/catalog"
import { type Environment, VeraError } from "@vera/core"
import type { StepTest } from "@vera/core/steps"
import { type Home, openHome, type WorkspaceOptions } from "@vera/impact"
import type { ImportReport } from "@vera/importers"
import { type Coverage, coverApp } from "@vera/radar"
import * as Effect from "effect/Effect"
import writeAtomically from "write-file-atomic"
import { openCrawl } from "./openCrawl.ts"
import type { CrawlOptions } from "./RadarReport.ts"

export interface SmokeProposal {
  readonly pattern: string
  /** From the repository's root. No file is there yet. */
  readonly file: string
  readonly test: StepTest
}

export interface CoverReport extends Omit<Coverage, "proposals" | "unreached"> {
  readonly url: string
  readonly proposals: ReadonlyArray<SmokeProposal>
  /** From the repository's root. Empty without a yes. */
  readonly written: ReadonlyArray<string>
  /** Where the written tests run, if the environment in use has no base URL. */
  readonly environments: ImportReport["environments"]
  readonly warnings: ReadonlyArray<string>
}

export interface CoverOptions extends CrawlOptions {
  /** Writes the proposed tests. */
  readonly yes?: boolean | undefined
  /** Is asked instead, if there are proposals. */
  readonly confirm?: ((report: CoverReport) => Promise<boolean>) | undefined
}

/** Enough for a first suite, and few enough to be done in about a minute. */
const defaultMaxPages = 100

const slugOf = (pattern: string) =>
  (pattern.toLowerCase().match(/[a-z\d]+/g) ?? ["home"])
    .join("-")
    .slice(0, 80)
    .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, "$1-page")

const writeFile = (root: string, file: string, write: (path: string) => void) =>
  Effect.try({
    try: () => {
      mkdirSync(dirname(join(root, file)), { recursive: true })
      write(join(root, file))
      return file
    },
    catch: (cause) => new VeraError({ code: "store_unavailable", message: `Cannot write ${file}: ${cause}` })
  })

/** A project's first tests need to know where the app runs. */
const addEnvironment = (root: string, home: Home, isOfPlaywright: boolean, crawled: Environment) =>
  Effect.gen(function* () {
    const { planSettings, settingsAt } = yield* Effect.promise(() => import("@vera/importers"))
    const { baseUrl, headers } = crawled
    const environment = { baseUrl, headers, variables: {}, secrets: Object.values(headers ?? {}) }
    const settings = yield* settingsAt(root, home.path)
    const { config, environments } = planSettings({ environment }, { root, settings }, isOfPlaywright)
    const written = config ? [yield* writeFile(root, config.file, (it) => writeAtomically.sync(it, config.text))] : []
    return { written, environments }
  })

/** Crawls the app from this machine, and proposes a smoke test for each page that no test visits. It replaces no file. */
export const coverPages = (options: WorkspaceOptions, given: CoverOptions): Effect.Effect<CoverReport, VeraError> =>
  Effect.gen(function* () {
    const { root, home, role, origin, uses, job, found } = yield* Effect.scoped(
      Effect.flatMap(openCrawl(options, given), (it) => {
        const { environment } = it.job
        const radar = { ...environment.radar, maxPages: environment.radar.maxPages ?? defaultMaxPages }
        const covering = coverApp(it.runner, { ...it.job, environment: { ...environment, radar } }, it.tools)
        return Effect.map(covering, (found) => ({ ...it, found }))
      })
    )
    const taken = new Set(stepFilesIn(root, home.folder, "tests").map((it) => withoutExtension(it).toLowerCase()))
    const proposals = found.proposals.map(({ pattern, test: { name, ...test } }) => {
      const stem = posix.join(stepFolder(home.folder, "tests"), "smoke", slugOf(pattern))
      let free = stem
      for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${stem}-${number}`
      taken.add(free.toLowerCase())
      return {
        pattern,
        file: `${free}.json`,
        test: { name, ...(role !== home.environment.role && { role: role ?? null }), ...test }
      }
    })
    const { unreached, ...summary } = found
    const report = { url: origin, ...summary, proposals, written: [], environments: [], warnings: uses.warnings }
    const { yes, confirm } = given
    if (proposals.length === 0 || !(yes || (confirm && (yield* Effect.promise(() => confirm(report)))))) return report

    const { environment: own } = yield* openHome(root, home.folder, options.env)
    const added = own.baseUrl
      ? report
      : yield* addEnvironment(root, home, job.environment.baseUrl === uses.baseUrl, job.environment)
    const written = yield* Effect.forEach(proposals, ({ file, test }) =>
      writeFile(root, file, (it) => writeFileSync(it, `${JSON.stringify(test, null, 2)}\n`, { flag: "wx" }))
    )
    return { ...report, environments: added.environments, written: [...added.written, ...written] }
  })
