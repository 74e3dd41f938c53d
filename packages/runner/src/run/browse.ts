import type { Secrets } from "@vera/catalog/inside"
import { headersFor, originHeaders, runToPromise, VeraError } from "@vera/core"
import { roleOf, type Session, type Step, type StepJob, type StepTest } from "@vera/core/steps"
import * as Either from "effect/Either"
import type { Page } from "playwright-core"
import { learnKept } from "../evidence/learnKept.ts"
import { type Attached, type Still, takeStill } from "../evidence/picture/takeStill.ts"
import { keeperOf } from "../roles/RoleKeeper.ts"
import { restoreSession } from "../roles/restoreSession.ts"
import { hasRefreshToken } from "../roles/rotation.ts"
import { send } from "../steps/http/send.ts"
import { runSteps } from "../steps/runSteps.ts"
import type { Exchange } from "../steps/StepObserver.ts"
import { roleSetting } from "./roleSetting.ts"
import { pageRequest } from "./runAttempt.ts"
import type { TestSetting } from "./runTest.ts"
import { withPage } from "./withPage.ts"

export type BrowseJob = Pick<StepJob, "environment" | "role">

/** A new context of a Chromium that nothing else uses, logged in as the role. Service workers are blocked. */
export interface Browsing {
  readonly role: string | undefined
  /** Blank, and not to be used or closed. */
  readonly home: Page
  /** The session's tokens are replaced as they are used, so only one tab at a time may use them. */
  readonly isOneAtATime: boolean
  /** The environment's secrets and the session's. */
  readonly redactor: Secrets
  readonly signal: AbortSignal
  readonly openTab: () => Promise<Page>
  /** Those of `redactor`, with the cookies and stored values that the page holds now. */
  readonly secretsOf: (tab: Attached) => Promise<Secrets>
  /** Undefined if its secrets cannot be covered with certainty. */
  readonly picture: (tab: Attached, secrets: Secrets, fullPage: boolean) => Promise<Still | undefined>
  /** One request as the role, by the same proxy as the browser's. It follows no redirect. */
  readonly get: (url: URL) => Promise<Exchange["response"]>
  /** Whether a step passes on the page as it is. */
  readonly holds: (page: Page, step: Step) => Promise<boolean>
}

const limitMs = 3000
const getLimitMs = 30_000
/** It finds nothing, so the role's keeper checks afterwards that the session lasted. */
const test: StepTest = { name: "Browse", steps: [{ action: "goto", url: "/" }], expectTimeoutMs: 500 }

const browseAsRole = async <A>(given: BrowseJob, shared: TestSetting, use: (browsing: Browsing) => Promise<A>) => {
  const { driver, vault, keepers, proxy, redactor, signal } = shared
  const emulate = { ...given.environment.emulate, serviceWorkers: "block" } as const
  const environment = { ...given.environment, browser: "chromium", emulate } as const
  const job = { ...given, environment, test }
  const role = roleOf(job)
  for (const [name, value] of Object.entries(environment.variables ?? {})) redactor.guess(name, value)
  const secrets = await runToPromise(vault.secrets(environment.secrets ?? []))
  for (const value of Object.values(secrets)) redactor.add(value)
  const headers = originHeaders(environment, secrets)
  const request = { ...pageRequest(job), headers, isFresh: true, isPrivate: true }

  const browsingIn = (home: Page, session: Session | undefined, rotates: boolean): Browsing => ({
    ...{ role, home, redactor, signal, picture: takeStill },
    isOneAtATime: rotates || (session !== undefined && hasRefreshToken(session)),
    openTab: async () => {
      const page = await home.context().newPage()
      const origins = (session?.origins ?? []).map(({ origin, sessionStorage }) => ({
        ...{ origin, sessionStorage },
        localStorage: []
      }))
      await restoreSession(page, { cookies: [], origins })
      return page
    },
    secretsOf: async (tab) => {
      const scope = redactor.scope()
      await learnKept(tab.page, scope, limitMs, tab.session)
      return scope
    },
    get: async (url) => {
      const cookie = (await home.context().cookies(url.href)).map((it) => `${it.name}=${it.value}`).join("; ")
      const message = {
        method: "GET",
        body: undefined,
        url: url.href,
        headers: { ...headersFor(headers, url), ...(cookie && { cookie }) }
      }
      return send(message, proxy, AbortSignal.any([signal, AbortSignal.timeout(getLimitMs)]))
    },
    holds: async (page, step) => {
      const setting = { environment, secrets, redactor, proxy, signal, page: async () => page }
      return !(await runSteps({ ...setting, test: { ...test, steps: [step] } })).failure
    }
  })

  const attempt = (session?: Session, release?: (page: Page) => Promise<void>) =>
    withPage({ driver, request, facts: undefined, isSound: () => false }, async (home) => {
      if (!home) throw new Error("A request for a page gave none.")
      if (session) await restoreSession(home, session)
      const rotates = role !== undefined && (await runToPromise(vault.role(role)))?.rotates === true
      const result = await use(browsingIn(home, session, rotates)).then(Either.right, Either.left<unknown>)
      if (!signal.aborted) await release?.(home)
      return { result, failure: undefined }
    })

  const attemptAs = async (name: string) => {
    driver.prepare(request)
    let hasBegun = false
    const setting = roleSetting(name, job, shared, secrets)
    const { last, error } = await keeperOf(keepers, vault).runAs(name, test, setting, (session, release) => {
      if (hasBegun)
        throw new VeraError({ code: "role_expired", message: `The role "${name}" lost its login on the way.` })
      hasBegun = true
      return attempt(session, release)
    })
    if (error) throw error
    return last
  }

  const { result } = await (role === undefined ? attempt() : attemptAs(role))
  return Either.getOrThrowWith(result, (error) => error)
}

/** Lends a browser for work of the caller's own. It gives `role_expired` if the session did not last, and never rejects. */
export const browse = async <A>(
  job: BrowseJob,
  given: TestSetting,
  use: (browsing: Browsing) => Promise<A>
): Promise<Either.Either<A, VeraError>> => {
  const redactor = given.redactor.scope()
  return browseAsRole(job, { ...given, redactor }, use).then(Either.right, (error) => {
    const code = error instanceof VeraError ? error.code : "run_failed"
    const reason = redactor.mask(error instanceof Error ? error.message : `${error}`)
    const message = error instanceof VeraError ? reason : `The browser failed: ${reason.split("\n")[0]}`
    return Either.left(new VeraError({ code, message }))
  })
}
