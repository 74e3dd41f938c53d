import { VeraError } from "@vera/core"
import { type Failure, findsNothing, isMutating, type Session, type StepTest, type Vault } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"
import { learnSession } from "../secrets/learn.ts"
import { KeptRole } from "./KeptRole.ts"
import { isLoginUrl, mayLogIn, mayLogOut, mayWantLoginPage, suggestsSignedOut } from "./landmarks.ts"
import type { LiveRole } from "./makeRole.ts"
import type { RoleSetting } from "./RoleVisitor.ts"
import { readSession } from "./readSession.ts"
import { hasRefreshToken } from "./rotation.ts"
import { Turnstile } from "./Turnstile.ts"

/** One attempt of a test with a session. It must call `release` with its page when all else is done with it. */
export type RoleAttempt<A> = (session: Session, release: (page: Page) => Promise<void>) => Promise<A>

export interface Attempted {
  readonly failure?: Failure | undefined
  /** The cookies after a test without a page. */
  readonly session?: Session | undefined
}

export interface RoleRun<A> {
  readonly last: A
  /** An expired session broke attempts before it, which say nothing of the test. */
  readonly wasRepeated: boolean
  /** Why the last does not count either. */
  readonly error?: VeraError
}

const readLimitMs = 10_000

/** The one keeper of a vault's roles among `keepers`. */
export const keeperOf = (keepers: WeakMap<Vault["Type"], RoleKeeper>, vault: Vault["Type"]): RoleKeeper => {
  const keeper = keepers.get(vault) ?? new RoleKeeper(vault)
  keepers.set(vault, keeper)
  return keeper
}

/** Gives tests the sessions of one vault's roles, and tells a failure of the test from the end of its session. */
export class RoleKeeper {
  private readonly vault: Vault["Type"]
  private readonly roles = new Map<string, { readonly kept: KeptRole; readonly turnstile: Turnstile }>()

  constructor(vault: Vault["Type"]) {
    this.vault = vault
  }

  private async attempt<A extends Attempted>(
    kept: KeptRole,
    test: StepTest,
    setting: RoleSetting,
    run: RoleAttempt<A>
  ) {
    let role: LiveRole = await kept.current(setting)
    learnSession(setting.redactor, role.session)
    for (const value of role.learned ?? []) setting.redactor.add(value)
    const carries = (role.rotates || hasRefreshToken(role.session)) && !mayLogIn(test)
    let left: Session | undefined
    let url = ""
    const result = await run(role.session, async (page) => {
      url = page.url()
      const tabs = role.session.origins.flatMap((it) => (it.sessionStorage?.length ? it.origin : []))
      if (carries) left = await atBest(readLimitMs, readSession(page, tabs))
    })
    left ??= result.session
    if (carries && left) role = await kept.carry(role, left, setting)
    else if (role.rotates) kept.doubt()
    return { result, role, endedAtLogin: isLoginUrl(url) }
  }

  /**
   * Runs one attempt of a test as a role. If the session expired under it, it is run again with a new one, which is
   * made once for everybody. If that expires too, the test has the role to itself a last time, and its verdict stands,
   * short of a pass on a login page that it did not ask for.
   */
  async runAs<A extends Attempted>(
    name: string,
    test: StepTest,
    setting: RoleSetting,
    run: RoleAttempt<A>
  ): Promise<RoleRun<A>> {
    const { kept, turnstile } = this.roles.get(name) ?? {
      kept: new KeptRole(name, this.vault),
      turnstile: new Turnstile()
    }
    this.roles.set(name, { kept, turnstile })
    const [logsOut, runsOnce] = [mayLogOut(test), isMutating(test)]
    const attempts: Array<A> = []
    /** The last attempt passed on a login page that the test did not ask for. */
    let isAstray = false

    /** Whether the attempt's verdict stands. */
    const round = async (isLast: boolean) => {
      if (isLast || runsOnce) kept.doubtIfCheckable()
      const { result, role, endedAtLogin } = await this.attempt(kept, test, setting, run)
      attempts.push(result)
      const { failure } = result
      isAstray = !failure && endedAtLogin && !logsOut && !mayWantLoginPage(test)
      if (isLast) kept.doubt()
      if (isLast || setting.signal.aborted || failure?.kind === "crash") return true
      // A test that looks only for what is absent passes for a stranger too, with or without a login page.
      if (!failure && !(runsOnce ? isAstray : endedAtLogin || findsNothing(test))) {
        if (endedAtLogin) kept.doubt()
        return true
      }
      const isSuspected = failure ? suggestsSignedOut(failure) : endedAtLogin && !mayLogIn(test)
      return !(await kept.hasExpired(role, isSuspected, setting))
    }

    try {
      for (;;) {
        const isLast = logsOut || attempts.length === 2
        const stands = await turnstile.pass(isLast || kept.rotates, setting.signal, async (isAlone) => {
          // Whether the tokens rotate is known only once the role has been tried.
          if (!isAlone) await kept.current(setting)
          if (!kept.rotates) return round(isLast)
          return isAlone ? kept.exclusively(setting, () => round(isLast)) : undefined
        })
        const last = attempts.at(-1)
        if (stands && isAstray && (isLast || findsNothing(test))) {
          const message = `The app sent the role "${name}" to a login page, where the test passes for anybody. Check that the role stays logged in and may open the page. If the redirect is meant, expect its "url".`
          throw new VeraError({ code: "login_failed", message })
        }
        if (stands && last) return { last, wasRepeated: attempts.length > 1 }
        if (stands === false && runsOnce) {
          const message = `The role "${name}" expired during the test, which is tagged mutating and so was not run again.`
          throw new VeraError({ code: "role_expired", message })
        }
      }
    } catch (error) {
      const last = attempts.at(-1)
      if (error instanceof VeraError && last) return { last, wasRepeated: attempts.length > 1, error }
      throw error
    }
  }
}
