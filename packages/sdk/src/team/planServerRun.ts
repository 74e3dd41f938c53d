import { isDeepStrictEqual } from "node:util"
import { folderOfSuite } from "@vera/catalog"
import { StepLibrary } from "@vera/catalog/steps"
import { type Environment, isLoopback, type Suite, type TestCase, type TestResult, type VeraError } from "@vera/core"
import { checkTest, roleOf, type StepTest, type TestProblem, walkSteps } from "@vera/core/steps"
import { type Home, openHome, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ProjectEnvironment } from "../api/groups/environments.ts"
import { loginFiles } from "../role/projectVault.ts"
import { toResult } from "../run/judgeResults.ts"
import { serverEnvironment } from "./serverEnvironment.ts"
import type { Link, Team } from "./Team.ts"

export interface SentTest {
  readonly testKey: string
  readonly file: string
  readonly definition: StepTest
}

/** The step tests of one `.vera` folder that the server is to run. */
export interface ServerPart {
  readonly link: Link
  readonly suite: Suite
  readonly home: Home
  readonly remote: ProjectEnvironment
  /** The server's settings under the repository's. */
  readonly environment: Environment
  readonly tests: ReadonlyArray<SentTest>
  /** By role, the login that the repository holds for it, if any. */
  readonly logins: ReadonlyMap<string, SentTest | undefined>
  /** Tests that cannot run there, and why. */
  readonly refused: ReadonlyArray<TestResult>
}

const answers = (url: string) =>
  Effect.tryPromise(async (signal) => (await fetch(url, { signal, redirect: "manual" })).body?.cancel()).pipe(
    Effect.timeout(5000),
    Effect.isSuccess
  )

/** Why the server would test something other than this checkout's app, if it would. */
const whyHere = ({ url }: Link, { baseUrl, start }: Environment) =>
  Effect.gen(function* () {
    if (baseUrl && isLoopback(baseUrl) && !isLoopback(url)) return `the server cannot reach ${new URL(baseUrl).origin}`
    if (baseUrl && start && !(yield* answers(baseUrl))) return "the app has to be started from this checkout"
    return undefined
  })

/** The same, once the server's environment is known. */
const whyNotThere = ({ link, remote, environment }: ServerPart) => {
  const other = (["browser", "headers"] as const).find(
    (key) => !isDeepStrictEqual(environment[key], remote.settings[key])
  )
  return other
    ? Effect.succeed(`the server's environment "${remote.name}" differs in "${other}"`)
    : whyHere(link, { baseUrl: environment.baseUrl })
}

const readsFiles = (test: StepTest) =>
  walkSteps(test).some(({ step }) =>
    step.action === "upload"
      ? step.files.some((file) => typeof file === "string")
      : step.action === "http" &&
        Object.values(step.multipart ?? {}).some((it) => typeof it !== "string" && typeof it.file === "string")
  )

const planPart = (root: string, link: Link, suite: Suite, home: Home, wanted: ReadonlyArray<TestCase>) =>
  Effect.gen(function* () {
    // A preview's URL and headers are for this run alone, and must not become the environment's.
    const { environmentName: name, environmentNames } = home
    const declared = yield* openHome(
      root,
      home.folder,
      environmentNames.find((it) => it === name)
    )
    const remote = yield* serverEnvironment(link, { ...declared, environmentName: name })
    const variables = { ...remote.settings.variables, ...home.environment.variables }
    const environment = { ...remote.settings, ...home.environment, variables, secrets: remote.secrets }
    const library = new StepLibrary(root, home.folder)
    const roleIn = (test: StepTest) => roleOf({ test, environment })
    const check = (test: StepTest, role = roleIn(test)): Array<TestProblem> => {
      if (test.skip !== undefined) return []
      const lacks = (what: string, command: string) =>
        `The server's environment "${remote.name}" has no ${what}. Add it with "vera-agent ${command}", or use --local.`
      const unsent = (home.environment.secrets ?? []).filter((name) => !remote.secrets.includes(name))
      const used = unsent.filter((name) =>
        new RegExp(`\\b(secret|totp)\\.${name.replace(/\W/g, "")}\\b`).test(JSON.stringify(test))
      )
      return [
        ...used.map(
          (name): TestProblem => ({
            code: "secret_missing",
            path: ["name"],
            message: lacks(`secret ${name}`, `secret set ${name}`)
          })
        ),
        ...(role && !remote.roles.includes(role)
          ? [{ code: "role_not_found", path: ["role"], message: lacks(`role "${role}"`, `role push ${role}`) } as const]
          : []),
        ...checkTest(test, { ...environment, secrets: [...remote.secrets, ...unsent] })
      ]
    }
    // The server's environment may be older than the working tree's, so each test carries what the latter says.
    const settled = (test: StepTest, role: string | undefined): StepTest => ({
      ...test,
      role: role ?? null,
      emulate: (environment.emulate ?? test.emulate) && { ...environment.emulate, ...test.emulate },
      testIdAttribute: test.testIdAttribute ?? environment.testIdAttribute
    })

    const tests: Array<SentTest> = []
    const refused: Array<TestResult> = []
    for (const test of wanted) {
      const loaded = library.load(test, (it) => (readsFiles(it) ? [] : check(it)))
      if (Either.isLeft(loaded)) {
        const outcome = { status: "error", durationMs: 0, message: loaded.left.message } as const
        refused.push(toResult(test, [{ suite: suite.config, project: "", ...outcome }], ""))
      } else if (!readsFiles(loaded.right.test))
        tests.push({
          testKey: test.id,
          file: test.file,
          definition: settled(loaded.right.test, roleIn(loaded.right.test))
        })
    }
    const files = loginFiles(root, home)
    const loginOf = (role: string): SentTest | undefined => {
      const [file] = files.get(role) ?? []
      const login = file && Either.getOrUndefined(library.load({ file }, () => []))
      return file && login ? { testKey: `login:${file}`, file, definition: settled(login.test, undefined) } : undefined
    }
    const roles = new Set(tests.flatMap(({ definition }) => (definition.skip === undefined && definition.role) || []))
    const logins = new Map(Array.from(roles, (role) => [role, loginOf(role)]))
    return { link, suite, home, remote, environment, tests, logins, refused } satisfies ServerPart
  })

/** Which of the selected step tests the server can run. `notes` say why the others run here. */
export const planServerRun = (
  team: Team,
  { root, suites, homes }: Workspace,
  ids: ReadonlyArray<string>
): Effect.Effect<{ parts: ReadonlyArray<ServerPart>; notes: ReadonlyArray<string> }, VeraError> =>
  Effect.gen(function* () {
    const parts: Array<ServerPart> = []
    const notes = new Set<string>()
    for (const suite of suites) {
      const home = homes.find(({ folder }) => folder === folderOfSuite(suite))
      const byId = new Map(suite.tests.map((test) => [test.id, test]))
      const wanted = ids.flatMap((id) => byId.get(id) ?? [])
      if (!home || wanted.length === 0) continue
      const link = yield* team.link
      const early = yield* whyHere(link, home.environment)
      const part = early ? undefined : yield* planPart(root, link, suite, home, wanted)
      const why = part ? yield* whyNotThere(part) : early
      if (why) notes.add(`Step tests run here, since ${why}.`)
      else if (part) {
        parts.push(part)
        if (part.tests.length + part.refused.length < wanted.length)
          notes.add("Step tests that upload files of the repository run here.")
      }
    }
    return { parts, notes: [...notes] }
  })
