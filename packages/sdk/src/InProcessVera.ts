import { resolve } from "node:path"
import type { VeraError } from "@vera/core"
import {
  analyse,
  type Checkout,
  loadWorkspace,
  openCheckout,
  type Workspace,
  type WorkspaceOptions
} from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { checkChanges } from "./check/checkChanges.ts"
import { findGaps } from "./check/findGaps.ts"
import { testSuite } from "./check/testSuite.ts"
import { load } from "./load.ts"
import { localPorts } from "./localPorts.ts"
import { exportMap, mergeMapFiles, pullMaps } from "./map/shareMaps.ts"
import { hasServer } from "./team/hasServer.ts"
import { joinTeam } from "./team/joinTeam.ts"
import { settingsOf } from "./team/settingsOf.ts"
import type { Sharing } from "./team/teamPorts.ts"
import { type Ports, Vera, type VeraOptions } from "./Vera.ts"
import type { VerifyOptions } from "./verify/verifySteps.ts"

/**
 * Runs the use cases in this process, with the server that the settings or `VERA_API_URL` name, if any. `ports` can put
 * other adapters in place of the local ones.
 */
export const InProcessVera = (options: VeraOptions = {}, ports = localPorts): Layer.Layer<Vera> => {
  const inCheckout = <A>(use: (checkout: Checkout) => Effect.Effect<A, VeraError, Ports>) =>
    Effect.flatMap(openCheckout(options), (checkout) => Effect.provide(use(checkout), ports(checkout, options)))
  const inWorkspace = <A>(
    sharing: Sharing,
    use: (workspace: Workspace, team: ReturnType<typeof joinTeam>) => Effect.Effect<A, VeraError, Ports>
  ) =>
    Effect.gen(function* () {
      const team = joinTeam(options, ports, sharing)
      const checkout = yield* Effect.flatMap(team.resolved, openCheckout)
      return yield* Effect.provide(
        Effect.flatMap(loadWorkspace(checkout), (it) => use(it, team)),
        team.ports(checkout, options)
      )
    })
  const resolved = Effect.suspend(() => joinTeam(options, ports, { name: "" }).resolved)
  /** A use case that takes the options with their environment resolved. */
  const here = <Module, A, E>(
    module: Effect.Effect<Module>,
    use: (it: Module, where: WorkspaceOptions) => Effect.Effect<A, E>
  ) => Effect.flatMap(Effect.all([module, resolved]), ([it, where]) => use(it, where))
  const decide = (action: "apply" | "reject" | "undo") => (id: string) =>
    here(load.repairs, (it, where) => it.decideProposal(where, id, action))
  const tellServer = inWorkspace({ name: "vera-agent fix" }, (workspace, { open }) =>
    Effect.flatMap(Effect.all([load.approvals, open(workspace.settings.config)]), ([it, { team }]) =>
      it.approvedRepairs(team, workspace)
    )
  ).pipe(Effect.ignore)
  return Layer.succeed(Vera, {
    init: (given = {}) => Effect.flatMap(load.init, (it) => it.init(options, given)),
    login: (given = {}) => Effect.flatMap(load.login, (it) => it.login(options, given)),
    doctor: (given = {}) =>
      Effect.gen(function* () {
        const { diagnose } = yield* load.doctor
        const team = joinTeam(options, ports, { name: "vera-agent doctor" })
        const where = yield* Effect.orElseSucceed(team.resolved, () => options)
        return yield* diagnose(where, given, (checkout) => team.ports(checkout, options))
      }),
    testSuite: (given) => Effect.flatMap(load.serverSuite, (it) => it.testServerSuite(options, given)),
    agent: {
      start: (given = {}) => Effect.flatMap(load.agents, (it) => it.startAgent(options, given)),
      drain: (given = {}) => Effect.flatMap(load.agents, (it) => it.drainQueue(options, given)),
      watch: (given = {}) => Effect.flatMap(load.tagWatch, (it) => it.watchTags(options, given))
    },
    secret: {
      set: (name, value) => Effect.flatMap(load.vault, (it) => it.setSecret(options, name, value)),
      list: () => Effect.flatMap(load.vault, (it) => it.listVault(options)),
      remove: (name) => Effect.flatMap(load.vault, (it) => it.removeSecret(options, name))
    },
    test: (given = {}) => inWorkspace({ name: "vera-agent test" }, (it) => testSuite(it, given)),
    check: (given = {}) =>
      inWorkspace({ name: "vera-agent check", isRemote: !given.local }, (it) => checkChanges(it, given)),
    affected: (files) =>
      inWorkspace({ name: "vera-agent affected" }, (it) => analyse(it, { files, onlyReached: true })),
    listTests: () =>
      inCheckout(loadWorkspace).pipe(
        Effect.map(({ suites }) => suites.flatMap((suite) => suite.tests)),
        Effect.catchIf(
          ({ code }) => code === "no_tests",
          () => Effect.succeed([])
        )
      ),
    findGaps: () => inWorkspace({ name: "" }, (it) => Effect.promise(() => findGaps(it))),
    verify: (given) =>
      Effect.gen(function* () {
        const [{ verifySteps }, { config }] = yield* Effect.all([load.verify, settingsOf(options.cwd)], {
          concurrency: 2
        })
        const verify = (where: WorkspaceOptions, what: VerifyOptions) =>
          verifySteps(where, what, (checkout) => ports(checkout, options))
        if (!hasServer(config)) return yield* verify(options, given)
        const { verifyWithTeam } = yield* load.teamVerify
        return yield* verifyWithTeam(config, options, given, verify)
      }),
    inspect: (given = {}) => here(load.inspect, (it, where) => it.inspectPage(where, given)),
    fix: (given = {}) =>
      inWorkspace({ name: "vera-agent fix" }, (workspace, { open }) =>
        Effect.gen(function* () {
          const { fixTests } = yield* load.fix
          const { config } = workspace.settings
          const shared = hasServer(config) ? yield* open(config) : undefined
          return yield* fixTests(workspace, given, shared?.team, options.onProgress)
        })
      ),
    repairs: {
      list: () => here(load.repairs, (it, where) => it.listProposals(where)),
      apply: (id) =>
        Effect.tap(decide("apply")(id), ({ audit }) =>
          audit.at(-2)?.status === "approved" ? tellServer : Effect.void
        ),
      reject: decide("reject"),
      undo: decide("undo")
    },
    radar: {
      scan: (given = {}) =>
        Effect.flatMap(settingsOf(options.cwd), ({ config }) =>
          hasServer(config) && !given.local
            ? Effect.flatMap(load.radarThere, (it) => it.scanOnServer(config, options, given))
            : here(load.radarHere, (it, where) => it.scanHere(where, given))
        ),
      accept: (given = {}) =>
        Effect.flatMap(settingsOf(options.cwd), ({ config }) =>
          hasServer(config) && !given.local
            ? Effect.flatMap(load.radarThere, (it) => it.acceptOnServer(config, options, given))
            : here(load.radarHere, (it, where) => it.acceptHere(where, given))
        )
    },
    cover: (given = {}) => here(load.cover, (it, where) => it.coverPages(where, given)),
    releaseCheck: (given) =>
      inWorkspace({ name: "vera-agent release-check" }, (workspace, { open }) =>
        Effect.gen(function* () {
          const { checkRelease } = yield* load.release
          const { config } = workspace.settings
          const shared = hasServer(config) ? yield* open(config) : undefined
          return yield* checkRelease(workspace, given, shared?.shareRelease(shared.team, options.onProgress))
        })
      ),
    watch: (given = {}) =>
      Stream.unwrap(
        Effect.gen(function* () {
          const { locate, watchSaves } = yield* load.watch
          const { cwd } = yield* locate(options, given.dir)
          const { config } = yield* settingsOf(cwd)
          const team = joinTeam({ ...options, cwd }, ports, { name: "vera-agent watch" })
          if (hasServer(config)) yield* Effect.flatMap(team.open(config), (it) => it.checkCredentials(it.team, config))
          return watchSaves({ ...(yield* team.resolved), cwd: options.cwd }, given, team.ports)
        })
      ),
    auditMap: (given = {}) =>
      inCheckout((checkout) =>
        Effect.flatMap(load.audit, ({ auditMap }) =>
          auditMap(checkout, (copy) => ports(copy, { ...options, onProgress: undefined }), given, options.onProgress)
        )
      ),
    import: (given) => Effect.flatMap(load.importers, (it) => it.importSuiteEffect({ ...given, cwd: options.cwd })),
    record: (given = {}) => here(load.record, (it, where) => it.recordTest(given, where)),
    detectSuites: () => Effect.flatMap(load.importers, (it) => it.detectSuitesEffect(options)),
    role: {
      capture: (given) => here(load.roles, (it, where) => it.capture(where, given)),
      list: () => here(load.roles, (it, where) => it.list(where)),
      push: (name) => Effect.flatMap(load.vault, (it) => it.pushRole(options, name)),
      remove: (name) => here(load.roles, (it, where) => it.remove(where, name))
    },
    map: {
      export: (file) => inCheckout((checkout) => exportMap(checkout, file)),
      pull: (sources) => inCheckout((checkout) => pullMaps(checkout, sources)),
      merge: (sources, file) => mergeMapFiles(resolve(options.cwd ?? "."), sources, file)
    }
  })
}
