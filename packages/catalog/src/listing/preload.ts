// Loaded into `playwright test --list` twice over: by `--require`, before the config, and as its only reporter.
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { Session } from "node:inspector"
import { isAbsolute, join } from "node:path"
import { fileURLToPath } from "node:url"
import type { FullConfig, FullProject, Reporter, Suite, TestCase, TestError } from "@playwright/test/reporter"
import type { Project } from "@vera/core"
import { enclosingSuites, identify } from "../playwright/identify.ts"
import { isOwnPath, repositoryPath } from "../repositoryPath.ts"
import { traceReads } from "../traceReads.ts"
import { declaredLines } from "./declaredLines.ts"
import type { Listing } from "./Listing.ts"

const { VERA_ROOT: root = "", VERA_CONFIG: configPath = "", VERA_LISTING: output = "" } = process.env

const inputs = new Set<string>()
const noteInput = (absolute: string, suffix = "") => {
  const path = repositoryPath(root, absolute)
  if (isOwnPath(path)) inputs.add(path + suffix)
}

// Playwright's own search for specs is asynchronous; a spec that generates tests from a folder cannot be.
traceReads(({ path, kind, call }) => {
  if (kind === "file") noteInput(path)
  else if (call.endsWith("Sync")) noteInput(path, "/")
})

/** The debugger is the one place that knows ES modules and CommonJS modules alike. */
const noteLoadedModules = () => {
  const session = new Session()
  session.connect()
  session.on("Debugger.scriptParsed", ({ params: { url } }) => {
    if (url.startsWith("file:")) noteInput(fileURLToPath(url))
    else if (isAbsolute(url)) noteInput(url)
  })
  session.post("Debugger.enable")
  session.disconnect()
}

const describeProject = ({ name, use, dependencies, teardown }: FullProject): Project => ({
  name,
  browser: use.browserName ?? use.defaultBrowserType ?? "chromium",
  baseUrl: typeof use.baseURL === "string" ? URL.parse(use.baseURL)?.origin : undefined,
  testIdAttribute: use.testIdAttribute ?? "data-testid",
  dependencies: dependencies ?? [],
  teardown
})

const describeTest = (test: TestCase) => {
  const { project: _, ...identity } = identify(root, test)
  const suites = enclosingSuites(test)
  const serial = suites.find((suite) => Reflect.get(suite, "_parallelMode") === "serial")
  const tags = test.tags ?? identity.titlePath.flatMap((title) => title.match(/@\S+/g) ?? [])
  return {
    ...identity,
    titlePath: identity.titlePath as [string, ...Array<string>],
    kind: "playwright" as const,
    line: repositoryPath(root, test.location.file) === identity.file ? test.location.line : 0,
    tags: [...new Set(tags.map((tag) => tag.slice(1)))],
    projects: [] as Array<string>,
    serialGroup: serial && `${serial.location?.line}:${serial.title}`,
    isSkipped: true,
    isFocused: [test, ...suites].some((item) => Reflect.get(item, "_only")) || undefined
  }
}

const mendLines = (tests: Iterable<ReturnType<typeof describeTest>>) => {
  const byFile = new Map<string, Array<ReturnType<typeof describeTest>>>()
  for (const test of tests) if (test.line > 0 && !byFile.get(test.file)?.push(test)) byFile.set(test.file, [test])
  for (const [file, own] of byFile) {
    // A spec that was compiled beforehand is listed by a source that may not be here.
    if (!existsSync(join(root, file))) continue
    const listed = own.map(({ titlePath, line }) => ({ title: titlePath.at(-1) ?? "", line }))
    const lines = declaredLines(readFileSync(join(root, file), "utf8"), listed)
    for (const [index, test] of own.entries()) test.line = lines[index] ?? test.line
  }
}

const describeError = ({ message, value, location }: TestError) =>
  `${location?.line ? `${repositoryPath(root, location.file)}:${location.line}: ` : ""}${message ?? value}`

export default class ListingReporter implements Reporter {
  private readonly errors: Array<string> = []
  private begun: { config: FullConfig; tests: Array<TestCase> } | undefined

  printsToStdio() {
    return true
  }

  onBegin(config: FullConfig, suite: Suite) {
    this.begun = { config, tests: suite.allTests() }
  }

  onError(error: TestError) {
    if (!/No tests found/.test(error.message ?? "")) this.errors.push(describeError(error))
  }

  onEnd() {
    if (!this.begun) return
    const { config } = this.begun
    const tests = new Map<string, ReturnType<typeof describeTest>>()
    for (const test of this.begun.tests) {
      const { id, project } = identify(root, test)
      const entry = tests.get(id) ?? describeTest(test)
      if (!entry.projects.includes(project)) entry.projects.push(project)
      entry.isSkipped &&= test.expectedStatus === "skipped"
      tests.set(id, entry)
    }
    mendLines(tests.values())
    noteLoadedModules()
    // Newer versions take several of each, and show only the first in the public config.
    const internal = Object.getOwnPropertySymbols(config).map((symbol) => Reflect.get(config, symbol))
    const globalFiles: Array<string | null> = [
      config.globalSetup,
      config.globalTeardown,
      ...internal.flatMap((value) => [...(value?.globalSetups ?? []), ...(value?.globalTeardowns ?? [])])
    ]
    const listing: Listing = {
      suite: {
        config: configPath,
        projects: config.projects.map(describeProject),
        globalFiles: [...new Set(globalFiles.flatMap((file) => (file ? repositoryPath(root, file) : [])))],
        tests: [...tests.values()]
      },
      searches: config.projects.map(({ testDir, testMatch }) => ({
        folder: repositoryPath(root, testDir),
        match: [testMatch].flat().map((it) => (typeof it === "string" ? it : { source: it.source, flags: it.flags }))
      })),
      inputs: [...inputs],
      errors: this.errors
    }
    writeFileSync(output, JSON.stringify(listing))
  }
}
