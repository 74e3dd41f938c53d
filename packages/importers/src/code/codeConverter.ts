import { setImmediate } from "node:timers/promises"
import type { Step, StepTest } from "@vera/core/steps"
import type { ConvertedTest, Converter, Loss } from "../Conversion.ts"
import { Modules } from "./language/Modules.ts"
import { SourceFiles } from "./language/SourceFiles.ts"
import { globalScope } from "./library/globals.ts"
import { packageOf } from "./library/packages.ts"
import { Run } from "./Run.ts"
import type { Framework } from "./suite/Framework.ts"
import { declarationsIn, specFinder } from "./suite/findSpecs.ts"
import { performTest, stopReason } from "./suite/performTest.ts"
import { rebaseExpectations } from "./suite/rebaseExpectations.ts"
import { lineage, Suite } from "./suite/Suite.ts"
import { type Draft, shareGroups } from "./suite/shareGroups.ts"
import { readingWith } from "./value/residual.ts"
import { Host, type Value } from "./value/Value.ts"

interface DraftTest extends Draft {
  readonly origin: ConvertedTest["origin"]
  readonly source: string
  readonly fields: Partial<StepTest>
}

const convertSpec = (run: Run, files: SourceFiles, framework: Framework, path: string, losses: Array<Loss>) => {
  const file = files.nameOf(path)
  const suite = new Suite(run)
  const note = (reason: string, source = run.source) => void losses.push({ source: source || `${file}:1`, reason })
  const load = (other: string) => {
    try {
      const exported = modules.load(other)
      return modules.defaultOf(exported) ?? exported
    } catch (error) {
      suite.current.losses.push({
        action: "unconverted",
        source: run.source || `${files.nameOf(other)}:1`,
        reason: stopReason(error)
      })
      return undefined
    }
  }
  const dialect = framework.open({ path, run, files, suite, load, note })
  const globals = globalScope(run, dialect.globals)
  const packages = new Map<string, Value>()
  const modules = new Modules(run, files, globals, (name) => {
    if (!packages.has(name)) packages.set(name, dialect.packageOf(name) ?? packageOf(run, files, name))
    return packages.get(name)
  })

  // Code beside a spec's tests may add hooks to them. In a config or helper it mostly sets up tools.
  run.onStray = (reason) => {
    if (run.place?.file.path === path) suite.lose(reason)
    else note(reason)
  }
  const baseUrl = dialect.prepare()
  load(path)
  run.place ??= { file: files.parse(path), node: files.parse(path).program }
  const prelude = run.steps.filter((step) => !run.hasEffect([step]))
  if (run.steps.some((step) => step.action !== "fail" && run.hasEffect([step])))
    suite.lose("The file uses the browser outside any test or hook")
  const hasOnly = suite.tests.some((test) => lineage(test).some((it) => it.isOnly))
  const tests = suite.tests.map((test, index): DraftTest => {
    const blocks = lineage(test)
    const isLeftOut = hasOnly && !blocks.some((it) => it.isOnly)
    const skip =
      blocks.find((it) => it.skip)?.skip ?? (isLeftOut ? `Another test of ${file} is marked only` : undefined)
    const { fields, lists } = performTest(
      run,
      dialect,
      test.body === undefined ? { ...test, body: sinkBody } : test,
      prelude,
      index === 0
    )
    const frames = new Map(lists.flat().map((step) => [step, run.frames.get(step)]))
    const titlePath = blocks.flatMap((it) => it.title ?? [])
    return {
      origin: { file, titlePath },
      source: test.source,
      fields: { ...fields, skip: skip ?? fields.skip },
      lists,
      frames
    }
  })
  if (tests.length === 0)
    for (const step of suite.current.losses) if (step.action === "unconverted") note(step.reason, step.source)
  return { tests, baseUrl }
}

const sinkBody = new Host("a pending test", { call: () => undefined })

const lostTest = (file: string, source: string, title: string, reason: string): DraftTest => ({
  origin: { file, titlePath: [title] },
  source,
  fields: {},
  lists: [[], [{ action: "unconverted", source, reason }], []],
  frames: new Map()
})

const orNothing = <A>(list: ReadonlyArray<A> | undefined) => (list?.length ? list : undefined)

/** A converter that follows a suite's code, without running it, by a framework's table of calls. */
export const codeConverter =
  (framework: Framework): Converter =>
  async ({ root, files: paths }) => {
    const files = new SourceFiles(root)
    const isSpec = specFinder(files, framework)
    const losses: Array<Loss> = []
    const drafts: Array<DraftTest> = []
    const seen: Array<{ file: string; source: string; title: string }> = []
    let baseUrl: string | undefined
    for (const given of paths) {
      const path = files.locate(given) ?? given
      const file = files.nameOf(path)
      try {
        if (!isSpec(path)) continue
        for (const it of declarationsIn(files.parse(path))) seen.push({ file, ...it })
        const run = new Run(files.root)
        const converted = readingWith(run.current, () => convertSpec(run, files, framework, path, losses))
        drafts.push(...converted.tests)
        baseUrl ??= converted.baseUrl
      } catch (error) {
        const reason = stopReason(error)
        losses.push({ source: /^\S+:\d+/.exec(reason)?.[0] ?? `${file}:1`, reason, kind: "unreadable" })
      }
      await setImmediate()
    }
    const reached = new Set(drafts.map((it) => it.source))
    for (const { file, source, title } of seen)
      if (!reached.has(source))
        drafts.push(lostTest(file, source, title, "The code that declares this test could not be followed to it"))

    baseUrl = rebaseExpectations(drafts, baseUrl)
    const groups = shareGroups(framework.name, drafts)
    const tests = drafts.map(({ origin, fields, lists: [setup, steps = [], cleanup] }): ConvertedTest => {
      const lists: Pick<StepTest, "setup" | "cleanup"> & { steps: ReadonlyArray<Step> } = {
        setup: orNothing(setup),
        steps,
        cleanup: orNothing(cleanup)
      }
      return {
        origin,
        test: { name: origin.titlePath.at(-1) ?? "Untitled", ...fields, tags: orNothing(fields.tags), ...lists }
      }
    })
    return { tests, groups, losses, environment: { baseUrl, variables: {}, secrets: [] } }
  }
