import { isDeepStrictEqual } from "node:util"
import { stepFilesIn, stepFolder, withoutExtension } from "@vera/catalog"
import { StepLibrary } from "@vera/catalog/steps"
import { VeraError } from "@vera/core"
import { append } from "@vera/core/plain"
import { checkTest, type Role, type StepTest, type Vault } from "@vera/core/steps"
import type { Home } from "@vera/impact"
import { FileVault } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"

/** By role, the files of `.vera/roles` that hold its login. */
export const loginFiles = (root: string, { folder }: Home): ReadonlyMap<string, ReadonlyArray<string>> => {
  const files = new Map<string, Array<string>>()
  for (const file of stepFilesIn(root, folder, "roles")) {
    const name = withoutExtension(file.slice(stepFolder(folder, "roles").length + 1)).normalize()
    append(files, name, file)
  }
  return files
}

/** As a role keeps it: what JSON leaves of a test, and nothing of where its file lay. */
const asStored = (test: StepTest): StepTest => JSON.parse(JSON.stringify(test))

/** Reads login or verify steps, with the shared groups that they use, and checks them against the environment. */
export const loadRoleSteps = (root: string, home: Home, input: Parameters<StepLibrary["load"]>[0]) =>
  Either.map(
    new StepLibrary(root, home.folder).load(input, (test) => checkTest(test, home.environment)),
    (loaded) => asStored(loaded.test)
  )

/** The roles that were captured on this machine, and those whose login the repository holds. */
export const projectVault = (root: string, home: Home): Vault["Type"] => {
  const captured = FileVault({ project: home.path, environment: home.environmentName })
  const files = loginFiles(root, home)
  const { baseUrl } = home.environment

  const role = (name: string) =>
    Effect.gen(function* () {
      const [file, rival] = files.get(name) ?? []
      if (!file) return yield* Effect.map(captured.role(name), (it) => (it?.isCommitted ? undefined : it))
      if (rival)
        return yield* new VeraError({
          code: "role_invalid",
          message: `${file} and ${rival} are the same role. Remove one.`
        })
      // A session that cannot be decrypted or is another host's costs only a login.
      const stored = yield* Effect.orElseSucceed(captured.role(name), () => undefined)
      const own = stored?.origin === (baseUrl && new URL(baseUrl).origin) ? stored : undefined
      if (own?.login && !own.isCommitted) return own
      const login = yield* loadRoleSteps(root, home, { file })
      const kept: Role =
        own && (!own.login || isDeepStrictEqual(own.login, login)) ? own : { version: 1, name, capturedAtMs: 0 }
      return { ...kept, login, isCommitted: true }
    })

  const roles = Effect.gen(function* () {
    const stored = yield* Effect.filter(yield* captured.roles, ({ name }) =>
      files.has(name) ? Effect.succeed(true) : Effect.orElseSucceed(Effect.map(role(name), Boolean), () => true)
    )
    const all = new Map(stored.map((it) => [it.name, it]))
    for (const name of files.keys()) all.set(name, { name, capturedAtMs: 0, ...all.get(name), canLogIn: true })
    return [...all.values()].sort((a, b) => a.name.localeCompare(b.name))
  })
  return { ...captured, role, roles }
}
