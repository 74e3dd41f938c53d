import { cacheFile } from "@vera/catalog"
import type { LostSelector, Reason, TestCase } from "@vera/core"
import { append, closure } from "@vera/core/plain"
import * as Schema from "effect/Schema"
import { digest } from "../digest.ts"
import { isMedia, isScript, isStyleSheet } from "../fileKinds.ts"
import { modules } from "../outline/analysers.ts"
import { fileIndex } from "../outline/fileIndex.ts"
import { analysisVersion } from "../outline/Outlines.ts"
import type { Project } from "../reach/Project.ts"
import { testsAround } from "../reach/reachTests.ts"
import type { Change } from "../reach/Sides.ts"

const largestScannedChars = 2 ** 20

const Loss = Schema.Struct({
  kind: Schema.String,
  value: Schema.String,
  path: Schema.String,
  file: Schema.String,
  line: Schema.Number
})
type Loss = typeof Loss.Type

const testFilesOf = (project: Project) => [
  ...[...project.testSide()].filter((path) => isScript(path) && !project.isLoaded(path)),
  ...project.stepInputs.stepFiles().filter((path) => project.outlines.snapshot.files.has(path))
]

const analyser = { name: "selectors", load: async () => (await import("../selectors/usedSelectors.ts")).usedSelectors }
const stepAnalyser = {
  name: "step-selectors",
  load: async () => (await import("../selectors/stepSelectors.ts")).stepSelectors
}

/** The selectors that each spec, fixture, page object and step file uses. */
export const indexSelectors = (project: Project) => {
  const { outlines } = project
  return fileIndex(outlines.snapshot, {
    name: analyser.name,
    paths: testFilesOf(project),
    compute: async (path) =>
      (await outlines.parse(isScript(path) ? analyser : stepAnalyser, path, await outlines.text(path))).outline ?? []
  })
}

const findLosses = async (project: Project, changes: ReadonlyArray<Change>): Promise<Array<Loss>> => {
  const { outlines, suites } = project
  const [{ offeredValues }, { lostSelectors }] = await Promise.all([
    import("../selectors/offeredValues.ts"),
    import("../selectors/lostSelectors.ts")
  ])
  const attributes = [...new Set(suites.flatMap((suite) => suite.projects.map((it) => it.testIdAttribute)))]
  const offered = async (side: "before" | "after") => {
    const texts = await Promise.all(changes.map((change) => change[side] && outlines.text(change.path, change[side])))
    return changes.flatMap(({ path }, index) =>
      offeredValues(path, texts[index]?.slice(0, largestScannedChars) ?? "", attributes)
    )
  }
  const [before, after] = await Promise.all([offered("before"), offered("after")])
  const remaining = new Set(after.map((it) => it.kind + it.value))
  if (before.every((it) => remaining.has(it.kind + it.value))) return []
  const index = await indexSelectors(project)
  const fileOf = new Map(
    [...index.all()].flatMap(([file, selectors]) => selectors.map((selector) => [selector, file] as const))
  )
  return lostSelectors(before, after, [...fileOf.keys()]).map(({ selector, offered: { path } }) => ({
    kind: selector.kind,
    value: selector.value,
    path,
    file: fileOf.get(selector) ?? "",
    line: selector.line
  }))
}

/** The selector join: what the changes take off the page or the server that specs and page objects still ask for. */
export const findLostSelectors = async (project: Project, all: ReadonlyArray<Change>) => {
  const { root, files } = project.outlines.snapshot
  const testFiles = testFilesOf(project)
  const isTestFile = new Set(testFiles)
  const changes = all.filter(
    ({ path, isWhole }) => !isWhole && !isTestFile.has(path) && !isMedia(path) && !isStyleSheet(path)
  )

  const cache = cacheFile(root, "indexes/lost-selectors.json")
  const stamp = digest(JSON.stringify([analysisVersion, changes, testFiles.map((path) => path + files.get(path))]))
  const cached =
    changes.length > 0
      ? cache.read(Schema.Struct({ stamp: Schema.String, losses: Schema.Array(Loss) }))
      : { stamp, losses: [] }
  const losses = cached?.stamp === stamp ? cached.losses : await findLosses(project, changes)
  if (cached?.stamp !== stamp) cache.write({ stamp, losses })

  const lost = new Map<string, LostSelector>()
  const reasons = new Map<string, Array<Reason>>()
  for (const loss of losses) {
    const { kind, value, path, file, line } = loss
    lost.set(kind + value, {
      kind,
      value,
      path,
      usedAt: [...(lost.get(kind + value)?.usedAt ?? []), `${file}:${line}`]
    })
    for (const { id } of await usersOf(project, loss)) append(reasons, id, lossReason(loss))
  }
  return { lost: [...lost.values()], reasons }
}

/** The test whose body holds a use; for a use anywhere else, every test that imports its file. */
const usersOf = async (project: Project, { file, line }: Loss): Promise<ReadonlyArray<TestCase>> => {
  if (!isScript(file)) return project.stepInputs.usersOf(file)
  const files = closure([file], (it) => project.graph.loadersOf(it))
  const tests = project.suites.flatMap((suite) => suite.tests.filter((test) => files.has(test.file)))
  const { units = [] } = (await project.outlines.of(modules, file)).outline ?? {}
  const holder = units.findLast((it) => it.kind === "function" && it.span[0] < line && line <= it.span[2] + 1)
  const holders = testsAround(project, file, { units }, holder)
  return holders.length > 0 ? holders : tests
}

const lossReason = ({ kind, value, path }: Loss): Reason => ({
  kind: kind === "route" ? "route" : "selector",
  path,
  detail: `uses the ${kind.replace("-", " ")} ${JSON.stringify(value)}, which the change removes`
})
