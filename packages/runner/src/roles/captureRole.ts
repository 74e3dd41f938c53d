import { secretsOf } from "@vera/catalog"
import { type Environment, VeraError } from "@vera/core"
import type { Role, Session, StepTest, Vault } from "@vera/core/steps"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { BrowserDriver } from "../driver/BrowserDriver.ts"
import { LaunchedDriver } from "../driver/LaunchedDriver.ts"
import { launchBrowser } from "../driver/launchBrowser.ts"
import { startApp } from "../job/startApp.ts"
import { roleSetting } from "../run/roleSetting.ts"
import { captureByHand } from "./captureByHand.ts"
import { checkRole, logInRole } from "./makeRole.ts"
import { RoleVisitor } from "./RoleVisitor.ts"

export interface Capture {
  readonly name: string
  /** Where the environment's `start` command runs. */
  readonly root: string
  readonly environment: Environment & { readonly baseUrl: string }
  /** Env files whose secrets the app may print. */
  readonly envFiles?: ReadonlyArray<string> | undefined
  readonly vault: Vault["Type"]
  /** `whenDone` is called once the window shows, and resolves when the person says that they have logged in. */
  readonly source:
    | { readonly login: StepTest; readonly isCommitted: boolean }
    | { readonly session: Session }
    | { readonly whenDone: () => Promise<unknown> }
  readonly verify?: StepTest | undefined
  /** A page that only someone who is logged in can see. */
  readonly url?: string | undefined
}

const attempt = <A>(work: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({
    try: work,
    catch: (cause) => (cause instanceof VeraError ? cause : new VeraError({ code: "run_failed", message: `${cause}` }))
  })

const byHand = (
  { environment: { baseUrl, browser = "chromium" }, url = "" }: Capture,
  whenDone: () => Promise<unknown>
) =>
  Effect.acquireUseRelease(
    attempt(() => launchBrowser(browser, { headless: false })),
    (it) => attempt((signal) => captureByHand(it.browser, new URL(url, baseUrl).href, whenDone, signal)),
    (it) => Effect.promise(it.close)
  )

/** Makes a role, tries it against the app, and saves it. A role of that name stays as it was unless all went well. */
export const captureRole = (capture: Capture): Effect.Effect<Role, VeraError> =>
  Effect.gen(function* () {
    const { name, root, environment, vault, source, verify, url } = capture
    const refuse = (problem: string) =>
      new VeraError({ code: "login_failed", message: `The role "${name}" was not saved. ${problem}` })
    const redactor = secretsOf(capture)
    const secrets = yield* vault.secrets(environment.secrets ?? [])
    for (const value of Object.values(secrets)) redactor.add(value)
    yield* startApp({ root, environment }, { ...process.env, ...environment.variables }, redactor)
    const driver = Context.get(yield* Layer.build(LaunchedDriver({ workers: 1 })), BrowserDriver)
    const job = { environment, test: "login" in source ? source.login : { name, steps: [] } }
    const visitor = (signal: AbortSignal) =>
      new RoleVisitor(roleSetting(name, job, { driver, redactor, signal, proxy: undefined }, secrets))
    const blank = { version: 1, name, verify, origin: new URL(environment.baseUrl).origin, capturedAtMs: 0 } as const

    const adopt = (session: Session, landing?: string) =>
      Effect.gen(function* () {
        if (session.cookies.length + session.origins.length === 0)
          return yield* refuse("The session has no cookie and nothing in storage, so nobody is logged in.")
        const given = { ...blank, session, capturedAtMs: Date.now() }
        const { role, verdict } = yield* attempt((signal) =>
          checkRole(given, visitor(signal), { landing, wanted: url })
        )
        if (verdict !== "expired") return role
        return yield* refuse(
          verify
            ? "Its verify steps fail with this session."
            : "The app asks this session to log in. If it always does so there, name a page behind the login with --url."
        )
      })

    const role = yield* "login" in source
      ? attempt((signal) => logInRole({ ...blank, ...source }, visitor(signal), url))
      : "session" in source
        ? adopt(source.session)
        : Effect.flatMap(byHand(capture, source.whenDone), (it) => adopt(it.session, it.landing))
    if ("problem" in role) return yield* refuse(`Its login failed.\n${role.problem}`)
    yield* vault.saveRole(role)
    return role
  }).pipe(Effect.scoped)
