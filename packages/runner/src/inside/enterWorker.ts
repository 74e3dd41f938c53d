import { recordBrowsers } from "../browser/recordBrowsers.ts"
import { Link } from "../channel/Link.ts"
import { SpareBrowser } from "../startup/SpareBrowser.ts"
import { envMethod } from "../startup/SpareWorker.ts"
import type { Startup } from "../startup/Startup.ts"
import { ElementRecorder } from "./elements/ElementRecorder.ts"
import { Owners, Phase } from "./Owners.ts"
import { around, onAssign } from "./onAssign.ts"
import { onConfig } from "./onConfig.ts"
import { requireInPlaywright, warmUp } from "./playwrightModules.ts"
import { reportGroups } from "./processGroups.ts"
import { watchOwnTraffic } from "./traffic.ts"
import { watchReads } from "./watchReads.ts"

interface WorkerMessage {
  readonly method?: string
  readonly changes?: Readonly<Record<string, string | null>>
  readonly params?: {
    readonly method?: string
    readonly params?: { testId?: string; title?: string; category?: string }
  }
}

type FixtureFunction = (needs: unknown, use: (value: unknown) => Promise<void>, info: unknown) => Promise<unknown>

interface Fixture {
  registration: { readonly scope: string; readonly fn: unknown }
}

interface FixtureRunner {
  readonly instanceForId: Map<string, Fixture>
}

interface WorkerMain {
  /** The suites whose `beforeAll` hooks have started and whose `afterAll` hooks have not. */
  readonly _activeSuites?: Set<object> | Map<object, unknown>
}

const exitGraceMs = 5000

/** Credits the set-up of worker fixtures to every later test. */
const shareWorkerFixtures = (fixtures: FixtureRunner, owners: Owners) =>
  around<[string, Fixture], unknown>(fixtures.instanceForId, "set", (set, [id, fixture]) => {
    const { scope, fn } = fixture.registration
    if (scope !== "worker" || typeof fn !== "function") return set(id, fixture)
    const shared: FixtureFunction = async (needs, use, info) => {
      const leave = owners.enter(owners.shared)
      const leaveAndUse = (value: unknown) => {
        leave()
        return use(value)
      }
      try {
        return await fn(needs, leaveAndUse, info)
      } finally {
        leave()
      }
    }
    fixture.registration = { ...fixture.registration, fn: shared }
    return set(id, fixture)
  })

/** Records each attempt that this Playwright worker runs. */
export const enterWorker = (address: string, root: string, folder: string): void => {
  const link = new Link(address, () => setTimeout(() => process.exit(1), exitGraceMs).unref())
  const owners = new Owners()
  const elements = new ElementRecorder(Boolean(process.env.VERA_TRIAL))
  const hooks = new WeakMap<object, Phase>()
  let worker: WorkerMain | undefined
  let phases: Array<Phase> = []
  let isAfterTest = false
  const activeSuites = () => [...(worker?._activeSuites?.keys() ?? [])]

  // It comes first, so that it sees a launch as the other wrappers leave it.
  const spareBrowser = new SpareBrowser(link)
  reportGroups(link)
  const wrapLaunchers = recordBrowsers({ link, owners, root })
  onConfig(() => {
    wrapLaunchers()
    elements.watch(requireInPlaywright("playwright-core")._connection)
    watchOwnTraffic(() => owners.current.facts)
  })
  watchReads(root, () => owners.current.facts)

  onAssign<FixtureRunner, WorkerMain>(
    "_fixtureRunner",
    (value) => value.instanceForId,
    (fixtures, main) => {
      worker = main
      shareWorkerFixtures(fixtures, owners)
      around<Array<unknown>, Promise<unknown>>(fixtures, "resolveParametersAndRunFunction", (run, args) => {
        if (args[2] === "test" || isAfterTest) return run(...args)
        const suite = args[2] === "all-hooks-only" ? activeSuites().at(-1) : undefined
        const phase = suite ? (hooks.get(suite) ?? new Phase()) : owners.shared
        if (suite) hooks.set(suite, phase)
        phases.push(phase)
        return run(...args).finally(owners.enter(phase))
      })
    }
  )

  around<[WorkerMessage], boolean>(process, "send", (send, args) => {
    const { method, params } = args[0]?.params ?? {}
    if (method === "testBegin") {
      isAfterTest = false
      elements.beginAttempt()
      // A Playwright whose phases cannot be told apart gets them all shared: too much is safe, too little is not.
      phases = worker ? [owners.beginAttempt(), ...activeSuites().flatMap((suite) => hooks.get(suite) ?? [])] : []
    } else if (method === "stepBegin" && params?.title === "After Hooks") {
      isAfterTest = true
      elements.endTest()
    } else if (method === "stepBegin" && params?.category === "expect" && !isAfterTest)
      elements.noteAssertion(params.title ?? "")
    else if (method === "testEnd")
      owners.collect(
        phases,
        (facts, uses) => link.send({ type: "facts", key: params?.testId, facts: facts.toLists(), uses }),
        elements.take()
      )
    return send(...args)
  })

  // The runner stops the web server as soon as its workers are gone, and the source maps go with it.
  around<[string, WorkerMessage | undefined], boolean>(process, "emit", (emit, args) => {
    if (args[0] === "message" && args[1]?.method === envMethod) {
      for (const [name, value] of Object.entries(args[1].changes ?? {}))
        if (value === null) delete process.env[name]
        else process.env[name] = value
    }
    if (args[0] !== "message" || args[1]?.method !== "__stop__") return emit(...args)
    void owners
      .collected()
      .then(() => link.flush())
      .then(() => emit(...args))
    return true
  })

  if (!process.env.VERA_WARM_UP) return
  const { browser }: Startup = JSON.parse(process.env.VERA_WARM_UP)
  delete process.env.VERA_WARM_UP
  if (browser) spareBrowser.start(browser, folder)
  warmUp()
}
