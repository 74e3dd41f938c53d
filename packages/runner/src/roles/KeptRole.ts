import { isDeepStrictEqual } from "node:util"
import { runToPromise, VeraError } from "@vera/core"
import type { Role, Session, Vault } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import { afterVisit, checkRole, inputsOf, type LiveRole, logInRole } from "./makeRole.ts"
import { type RoleSetting, RoleVisitor } from "./RoleVisitor.ts"
import { carryForward, nextExpiryMs, renewalOf } from "./rotation.ts"

/** `doubted` must be checked before its next use, and `expired` must be replaced. */
type Standing = "trusted" | "doubted" | "expired"

/** One role's session, as all the workers of a process share it. Its methods take turns. */
export class KeptRole {
  private readonly name: string
  private readonly vault: Vault["Type"]
  private readonly turn = Effect.unsafeMakeSemaphore(1)
  private role: LiveRole | undefined
  private standing: Standing = "doubted"
  private trustedUntilMs = 0
  private checkedAtMs = 0
  private isLocked = false
  private wasRenewedInUse = false
  /** A login that failed is not tried again until the role or its inputs change: that could lock the account. */
  private refusal: { readonly about: unknown; readonly error: VeraError } | undefined

  constructor(name: string, vault: Vault["Type"]) {
    this.name = name
    this.vault = vault
  }

  get rotates(): boolean {
    return this.role?.rotates === true
  }

  private inTurn<A>({ signal }: RoleSetting, work: () => Promise<A>) {
    return runToPromise(this.turn.withPermits(1)(Effect.uninterruptible(Effect.promise(work))), signal)
  }

  /** Keeps other processes off the role. */
  private async locked<A>({ signal }: RoleSetting, work: () => Promise<A>) {
    if (this.isLocked || !this.vault.lockRole) return work()
    const held = Effect.promise(() => {
      this.isLocked = true
      return work().finally(() => {
        this.isLocked = false
      })
    })
    return runToPromise(
      Effect.scoped(Effect.zipRight(this.vault.lockRole(this.name), Effect.uninterruptible(held))),
      signal
    )
  }

  private async load({ environment: { baseUrl } }: RoleSetting): Promise<Role> {
    const { name, vault } = this
    const role = await runToPromise(vault.role(name))
    const origin = baseUrl && new URL(baseUrl).origin
    if (role && (role.origin === undefined || role.origin === origin)) return role
    // The repository's steps take their secrets from this environment, so they hold nothing of the other one.
    if (role?.isCommitted) return { version: 1, name, login: role.login, isCommitted: true, capturedAtMs: 0 }
    const names = (await runToPromise(vault.roles)).map((it) => it.name)
    // A worker's vault holds its job's role alone, so an empty one says nothing of the environment.
    const known = names.length > 0 ? ` Choose from: ${names.join(", ")}.` : ""
    const message = role
      ? `The role "${name}" was captured for ${role.origin}, so it is not sent to ${origin ?? "an environment without a base URL"}. Capture it again with "vera-agent role capture ${name}".`
      : `There is no role "${name}".${known} To add it, run "vera-agent role capture ${name}".`
    throw new VeraError({ code: "role_not_found", message })
  }

  private async keep(role: LiveRole, before?: Role) {
    if (
      !isDeepStrictEqual(role.session, before?.session) ||
      role.landmarks !== before?.landmarks ||
      role.rotates !== before?.rotates
    )
      await runToPromise(this.vault.saveRole(role))
    this.role = role
    this.standing = "trusted"
    this.trustedUntilMs = nextExpiryMs(role.session, Date.now())
    return role
  }

  private async check(role: LiveRole, setting: RoleSetting) {
    this.checkedAtMs = performance.now()
    const checked = await checkRole(role, new RoleVisitor(setting))
    this.wasRenewedInUse ||= checked.role.session !== role.session
    if (checked.verdict !== "expired") await this.keep(checked.role, role)
    else [this.role, this.standing] = [role, "expired"]
    return checked
  }

  private async logIn(stored: Role, setting: RoleSetting) {
    const { name } = this
    const { login } = stored
    const capture = `Capture it again with "vera-agent role capture ${name}".`
    if (!login)
      throw new VeraError({
        code: "role_expired",
        message: `The role "${name}" has expired, and has no steps to log in with. ${capture}`
      })
    const about = [login, inputsOf(login, setting), stored.capturedAtMs]
    if (this.refusal && isDeepStrictEqual(this.refusal.about, about)) throw this.refusal.error
    const what = stored.session ? "has expired and cannot log in again" : "cannot log in"
    const failed = (problem: string) =>
      new VeraError({
        code: stored.session ? "role_expired" : "login_failed",
        message: `The role "${name}" ${what}. Check its login steps and their secrets.\n${problem}`
      })
    const result = await logInRole({ ...stored, login }, new RoleVisitor(setting)).catch((error) => {
      throw error instanceof VeraError && error.code === "secret_missing" && stored.session
        ? failed(error.message)
        : error
    })
    if (!("problem" in result)) return this.keep(result)
    if (result.wasTried) this.refusal = { about, error: failed(result.problem) }
    throw failed(result.problem)
  }

  private async refresh(setting: RoleSetting): Promise<LiveRole> {
    const stored = await this.load(setting)
    const { session, login, inputs = {} } = stored
    const now = login ? inputsOf(login, setting) : {}
    const isSomeoneElse = Object.entries(inputs).some(([name, value]) => (now[name] ?? value) !== value)
    // Another process may have logged in since this one found the session expired.
    const isKnownExpired =
      this.standing === "expired" &&
      JSON.stringify(session?.cookies) === JSON.stringify(this.role?.session.cookies) &&
      stored.capturedAtMs === this.role?.capturedAtMs
    const cannotTell = login && !stored.verify && !stored.landmarks
    const isOwed = login && setting.mustLogIn && !this.role
    if (session && !isSomeoneElse && !isKnownExpired && !cannotTell && !isOwed) {
      const { role, verdict } = await this.check({ ...stored, session }, setting)
      if (verdict !== "expired") return role
    }
    return this.logIn(stored, setting)
  }

  /** The role with a session that is believed good, which costs a visit only at first and after a doubt. */
  current(setting: RoleSetting): Promise<LiveRole> {
    return this.inTurn(setting, async () =>
      this.role && this.standing === "trusted" && Date.now() < this.trustedUntilMs
        ? this.role
        : this.locked(setting, () => this.refresh(setting))
    )
  }

  doubt(): void {
    if (this.standing === "trusted") this.standing = "doubted"
  }

  /** Has the next use check the session, unless that would take a login. */
  doubtIfCheckable(): void {
    if (this.role?.verify || this.role?.landmarks) this.doubt()
  }

  /** Whether the session that a test began with had expired by its end. `isSuspected` decides if nothing else can. */
  hasExpired(used: LiveRole, isSuspected: boolean, setting: RoleSetting): Promise<boolean> {
    const askedAtMs = performance.now()
    return this.inTurn(setting, async () => {
      const { role } = this
      if (!role || this.standing === "expired" || role.capturedAtMs !== used.capturedAtMs) return true
      if (role.rotates && !used.rotates && role.session !== used.session) return true
      if (this.checkedAtMs > askedAtMs) return false
      if (!role.verify && !role.landmarks) {
        if (isSuspected) this.standing = "expired"
        return isSuspected
      }
      const wasRenewedInUse = this.wasRenewedInUse
      const { verdict } = await this.locked(setting, () => this.check(role, setting))
      // A session that changes with use and then dies was most likely used up.
      if (verdict === "expired" && wasRenewedInUse && !role.rotates)
        await runToPromise(this.vault.saveRole({ ...role, rotates: true }))
      return verdict === "expired"
    })
  }

  /** Takes over the tokens that a test was given in place of those it began with. */
  carry(used: LiveRole, left: Session, setting: RoleSetting): Promise<LiveRole> {
    return this.inTurn(setting, async () => {
      const renewal = renewalOf(used.session, left)
      const isWanted = renewal === "refreshed" || (renewal === "replaced" && used.rotates)
      if (!isWanted || this.role?.session !== used.session) return used
      return this.keep(afterVisit(used, { session: carryForward(used.session, left) }))
    })
  }

  /** Runs work that uses up tokens, with the newest that any process has saved. No other test may be running. */
  exclusively<A>(setting: RoleSetting, work: () => Promise<A>): Promise<A> {
    return this.locked(setting, async () => {
      const { session, ...stored } = await this.load(setting)
      if (session && this.standing === "trusted") this.role = { ...stored, session }
      return work()
    })
  }
}
