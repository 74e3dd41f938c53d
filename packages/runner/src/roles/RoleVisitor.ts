import type { Secrets } from "@vera/catalog/inside"
import { type Environment, VeraError } from "@vera/core"
import { type Failure, type Landmarks, needsBrowser, type Role, type Session, type StepTest } from "@vera/core/steps"
import type { Frame, Page } from "playwright-core"
import { redactFailure } from "../evidence/redactRun.ts"
import { watchEvidence } from "../evidence/watchEvidence.ts"
import { learnSession } from "../secrets/learn.ts"
import { runSteps } from "../steps/runSteps.ts"
import { joinObservers, type StepObserver } from "../steps/StepObserver.ts"
import { isLoginUrl, looksSignedIn, looksSignedOut, revisitable, toLandmarks } from "./landmarks.ts"
import { lookAt, type Signs } from "./lookAt.ts"
import { readSession } from "./readSession.ts"
import { restoreSession } from "./restoreSession.ts"
import { watchSecretField } from "./watchSecretField.ts"

export interface RoleSetting {
  readonly environment: Environment
  /** The values of `environment.secrets`. */
  readonly secrets: Readonly<Record<string, string>>
  /** Is taught the role's passwords, cookies and tokens. */
  readonly redactor: Secrets
  readonly proxy?: string | undefined
  readonly signal: AbortSignal
  /** A role with login steps runs them once although its session may be good, since they are under test too. */
  readonly mustLogIn?: boolean | undefined
  /** Hears of the steps that log in and verify. */
  readonly observer?: StepObserver | undefined
  /** Lends a clean page. Only one is asked for at a time, and none while a test has its own. */
  readonly withPage: <A>(use: (page: Page) => Promise<A>) => Promise<A>
}

export type Login =
  | {
      readonly session: Session
      readonly landing: string | undefined
      readonly learned: ReadonlyArray<string>
      /** It ended on a page that the role's landmarks still fit. */
      readonly isFamiliar: boolean
    }
  /** `wasTried` unless the app could not even be reached. */
  | { readonly problem: string; readonly wasTried: boolean }

export interface Check {
  /** `unknown` when the app does not answer, or the role has nothing to be verified by. */
  readonly verdict: "good" | "expired" | "unknown"
  /** As the visit left it. */
  readonly session: Session
}

const noSession: Session = { cookies: [], origins: [] }
const noSigns: Signs = []
const isOutage = ({ kind }: Failure) => kind === "navigation" || kind === "crash"

/** Goes to the app on a role's behalf: to log in, and to find out whether a session is still good. */
export class RoleVisitor {
  readonly setting: RoleSetting

  constructor(setting: RoleSetting) {
    this.setting = setting
  }

  /** Lends a page that has the session, and gives the session as the page left it. */
  private browse<A>(session: Session, use: (page: Page) => Promise<A>) {
    const { environment, redactor, signal, withPage } = this.setting
    learnSession(redactor, session)
    return withPage(async (page) => {
      await restoreSession(page, session)
      const visited = new Set(session.origins.flatMap((it) => (it.sessionStorage?.length ? it.origin : [])))
      const onVisit = (frame: Frame) => {
        if (frame === page.mainFrame() && frame.url().startsWith("http")) visited.add(new URL(frame.url()).origin)
      }
      page.on("framenavigated", onVisit)
      const result = await use(page).finally(() => page.off("framenavigated", onVisit))
      signal.throwIfAborted()
      // A page that never loaded has changed nothing.
      const left = await readSession(page, visited).catch(() => session)
      learnSession(redactor, left)
      return { result, session: left }
    }).catch((cause) => {
      if (signal.aborted || cause instanceof VeraError) throw cause
      const message = redactor.mask(`The browser failed while a role was logged in to ${environment.baseUrl}: ${cause}`)
      throw new VeraError({ code: "run_failed", message })
    })
  }

  private async run(test: StepTest, page: Page | undefined, session: Session) {
    const { redactor } = this.setting
    const learned = new Set<string>()
    const watch = watchEvidence({ page, mode: "never", redactor, folder: "", title: test.name })
    const add = (value: string) => {
      learned.add(value)
      redactor.add(value)
    }
    const field = watchSecretField()
    const observer = joinObservers(watch.observer, this.setting.observer, field.observer)
    const given = { test, session, observer, redactor: { ...watch.redactor, add }, page: page && (async () => page) }
    const outcome = await runSteps({ ...this.setting, ...given })
    await watch.finish(outcome)
    this.setting.signal.throwIfAborted()
    // A one-time code is worth nothing later.
    return {
      ...outcome,
      stillAsks: field.stillAsks,
      failure: outcome.failure && redactFailure(outcome.failure, redactor),
      learned: [...learned].filter((value) => !/^\d{6,8}$/.test(value) || JSON.stringify(test).includes(value))
    }
  }

  private async play(test: StepTest, session: Session, isAtRest?: (signs: Signs) => boolean) {
    if (!needsBrowser(test)) {
      const outcome = await this.run(test, undefined, session)
      return {
        ...outcome,
        signs: noSigns,
        url: undefined,
        isStuck: false,
        session: { ...session, cookies: outcome.session?.cookies ?? [] }
      }
    }
    const visit = await this.browse(session, async (page) => {
      let running: ReturnType<RoleVisitor["run"]> | undefined
      const start = () => (running ??= this.run(test, page, session))
      const signs: Signs = isAtRest ? await lookAt(page, start, isAtRest) : []
      const outcome = await start()
      return { ...outcome, signs, url: page.url(), isStuck: await outcome.stillAsks() }
    })
    return { ...visit.result, session: visit.session }
  }

  /** Runs login steps once. They may end on a click, so the session is read only when the page has come to rest. */
  async logIn(test: StepTest, landmarks: Landmarks | undefined): Promise<Login> {
    const isAsserted = test.steps.at(-1)?.action === "expect"
    const isFamiliar = (signs: Signs) => landmarks !== undefined && looksSignedIn(landmarks, signs)
    const { failure, steps, session, signs, url, learned, isStuck } = await this.play(
      test,
      noSession,
      (it) => isAsserted || isFamiliar(it)
    )
    if (failure) {
      const { step, message, expected, seen, url: at } = failure
      const title = this.setting.redactor.mask(steps[step]?.title ?? "")
      const facts = [expected && `Expected: ${expected}`, seen && `Seen: ${seen}`, at && `At: ${at}`]
      const problem = [`Step ${step + 1} (${title}) failed: ${message}`, ...facts].filter(Boolean).join("\n")
      return {
        problem,
        wasTried: step > 0 || !/^(navigation|request|crash)$/.test(failure.kind) || /\b4\d\d\b/.test(problem)
      }
    }
    if ((signs.includes("password") || isStuck) && !isAsserted)
      return { problem: "The page still asks for a password or a code after the last step.", wasTried: true }
    if (session.cookies.length + session.origins.length === 0)
      return { problem: "The steps passed, but left no cookie and nothing in storage.", wasTried: true }
    return { session, landing: url, learned, isFamiliar: isFamiliar(signs) }
  }

  private async look(url: string, session: Session, isConclusive?: (signs: Signs) => boolean) {
    const { result, session: left } = await this.browse(session, (page) =>
      lookAt(page, () => page.goto(url, { waitUntil: "domcontentloaded" }), isConclusive).catch(() => undefined)
    )
    return { signs: result?.length ? result : undefined, session: left }
  }

  /** Finds a page that differs for the session and for a stranger: `wanted`, where the login ended, or the home page. */
  async survey(
    first: Session,
    { landing = "", wanted }: { readonly landing?: string | undefined; readonly wanted?: string | undefined }
  ): Promise<Check & { readonly landmarks?: Landmarks }> {
    const { environment, redactor } = this.setting
    const { baseUrl } = environment
    let [session, isShutOut] = [first, false]
    if (!baseUrl) return { verdict: "unknown", session }
    const ended = revisitable(landing, baseUrl, redactor)
    for (const url of new Set([wanted ?? [], ended ?? [], baseUrl].flat().map((it) => new URL(it, baseUrl).href))) {
      const [own, stranger] = [
        await this.look(url, session),
        await this.look(url, noSession, (it) => it.includes("password"))
      ]
      session = own.session
      if (!own.signs || !stranger.signs || own.signs.some((sign) => sign.startsWith("status:5"))) continue
      const landmarks = toLandmarks(url, own.signs, stranger.signs)
      if (landmarks) return { verdict: "good", session, landmarks }
      const wasSentToLogin = !isLoginUrl(url) && isLoginUrl(own.signs[0]?.slice("at:".length) ?? "")
      isShutOut ||= wasSentToLogin || own.signs.includes("status:401")
    }
    return { verdict: isShutOut ? "expired" : "unknown", session }
  }

  async check({ verify, landmarks }: Role, session: Session): Promise<Check> {
    if (verify) {
      const { failure, session: left } = await this.play(verify, session)
      const isBroken =
        failure &&
        (isOutage(failure) || failure.failedRequests.some((it) => /^(5|\D)/.test(it.outcome) && it.url === failure.url))
      return { verdict: !failure ? "good" : isBroken ? "unknown" : "expired", session: left }
    }
    if (!landmarks) return { verdict: "unknown", session }
    const { signs, session: left } = await this.look(landmarks.url, session, (it) => looksSignedIn(landmarks, it))
    return { verdict: !signs ? "unknown" : looksSignedOut(landmarks, signs) ? "expired" : "good", session: left }
  }
}
