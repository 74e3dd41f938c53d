import { hash } from "node:crypto"
import { statSync } from "node:fs"
import { posix } from "node:path"
import { type Environment, type Suite, type TestCase, testId } from "@vera/core"
import { cacheFile, trusted } from "../cacheFile.ts"
import type { StepFacts } from "./factsOf.ts"
import { candidateFiles, stepFilesIn, stepFolder } from "./stepPaths.ts"

/** A folder that holds a `.vera` with step tests, and where they run. */
export interface StepHome {
  /** Repository-relative; empty for the root. */
  readonly folder: string
  readonly environment: Environment
}

type Entry = readonly [stamp: string, facts: StepFacts]

const listingVersion = 1
/** A file that was written this lately may be written again without its clock moving on. */
const settleMs = 50

/** The facts of each file, which is parsed only if it changed since the last listing. */
const readFacts = async (root: string, folder: string, files: ReadonlyArray<string>) => {
  const cache = cacheFile(root, `suites/steps-${hash("sha1", folder)}-${listingVersion}.json`)
  const cached = new Map((files.length > 0 && cache.read(trusted<Array<[string, Entry]>>())) || [])
  const entries = new Map<string, Entry>()
  let isCurrent = cached.size === files.length
  for (const file of files) {
    const stats = statSync(`${root}/${file}`, { throwIfNoEntry: false })
    const stamp = stats && Date.now() - stats.ctimeMs > settleMs ? `${stats.size} ${stats.ino} ${stats.ctimeMs}` : ""
    const known = cached.get(file)
    const isKnown = known !== undefined && stamp !== "" && known[0] === stamp
    entries.set(file, isKnown ? known : [stamp, (await import("./factsOf.ts")).factsOf(root, file)])
    isCurrent &&= isKnown
  }
  if (!isCurrent) cache.write([...entries])
  return new Map(Array.from(entries, ([file, [, facts]]) => [file, facts]))
}

/** A name with a placeholder may be any file in the folder that its fixed start names. */
const uploadPath = (testFile: string, written: string) => {
  const [start = "", ...rest] = written.replaceAll("\\", "/").split("{{")
  return posix.join(posix.dirname(testFile), rest.length > 0 ? `${start.replace(/[^/]*$/, "")}./` : start)
}

/** A step suite has one project, without a name. */
export const stepSuite = ({ folder, environment }: StepHome, tests: ReadonlyArray<TestCase>): Suite => {
  const { browser = "chromium", baseUrl, testIdAttribute = "data-testid" } = environment
  const project = { name: "", browser, baseUrl, testIdAttribute, dependencies: [] }
  return { config: stepFolder(folder, "tests"), projects: [project], globalFiles: [], tests }
}

/** The step tests of one folder, and by file the problems of those tests and groups that cannot be read. */
export const listStepSuite = async (root: string, home: StepHome) => {
  const { folder, environment } = home
  const files = (["tests", "groups", "roles"] as const).flatMap((kind) => stepFilesIn(root, folder, kind))
  const facts = await readFacts(root, folder, files)
  /** A file that is missing counts under each name that it could have had, or be given. */
  const filesFor = (kind: "groups" | "roles", name: string) => {
    const candidates = candidateFiles(folder, kind, name)
    return candidates.some((it) => facts.has(it)) ? candidates.filter((it) => facts.has(it)) : candidates
  }

  const uploaded = new Set<string>()
  const tests = [...facts].flatMap(([file, { test }]): TestCase | [] => {
    if (!test) return []
    const { name, role = environment.role, ...rest } = test
    const used = new Set([file, ...(role ? filesFor("roles", role) : [])])
    const uploads = new Set<string>()
    for (const path of used) {
      for (const group of facts.get(path)?.groups ?? []) for (const it of filesFor("groups", group)) used.add(it)
      for (const upload of facts.get(path)?.uploads ?? []) uploads.add(uploadPath(file, upload))
    }
    for (const path of uploads) uploaded.add(path)
    const inputs = [...used, ...uploads].slice(1)
    return {
      id: testId("steps", file, [name]),
      kind: "steps",
      file,
      titlePath: [name],
      projects: [""],
      inputs,
      ...rest
    }
  })
  // Data that a test uploads may lie among the tests, and is none itself.
  const unreadable = new Map(
    [...facts].flatMap(([file, { problems }]) => (problems && !uploaded.has(file) ? [[file, problems] as const] : []))
  )
  return { suite: stepSuite(home, tests), unreadable }
}
