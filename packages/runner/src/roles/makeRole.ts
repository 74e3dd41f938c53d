import { hash } from "node:crypto"
import { setTimeout as pause } from "node:timers/promises"
import { needsBrowser, type Role, type Session, type StepTest } from "@vera/core/steps"
import type { Check, Login, RoleSetting, RoleVisitor } from "./RoleVisitor.ts"
import { renewalOf } from "./rotation.ts"

export type LiveRole = Role & { readonly session: Session }

const totpPeriodMs = 30_000

/** Digests of the variables and secrets that a login reads, as they are now. */
export const inputsOf = (login: StepTest, { environment, secrets }: RoleSetting): Record<string, string> => {
  const names = Array.from(JSON.stringify(login).matchAll(/\{\{\s*((?:secret\.|totp\.)?([\w-]+))/g))
  return Object.fromEntries(
    names.flatMap(([, whole = "", name = ""]) => {
      const value = whole === name ? environment.variables?.[name] : secrets[name]
      return value === undefined ? [] : [[whole, hash("sha256", value)]]
    })
  )
}

/** The GET requests that end a login of HTTP steps show that it worked, and can show it again without a browser. */
const closingChecks = (login: StepTest): StepTest | undefined => {
  const isCheck = (step: StepTest["steps"][number]) =>
    step.action === "http" &&
    /^get$/i.test(step.method ?? "get") &&
    !step.auth &&
    !/\{\{|\?/.test(JSON.stringify(step)) &&
    !step.query &&
    !step.headers
  const steps = login.steps.slice(Math.max(1, login.steps.findLastIndex((step) => !isCheck(step)) + 1))
  return steps.length > 0 ? { name: `Verify ${login.name}`, steps } : undefined
}

/** A role with the session that a visit left, which may have used up the one that it came with. */
export const afterVisit = (role: LiveRole, { session }: Pick<Check, "session">): LiveRole => {
  const renewal = renewalOf(role.session, session)
  return renewal === "none" ? role : { ...role, session, rotates: role.rotates || renewal === "refreshed" }
}

/** Checks a role's session. For a role with no means to be checked by, it first looks for one. */
export const checkRole = async (
  role: LiveRole,
  visitor: RoleVisitor,
  hints: Parameters<RoleVisitor["survey"]>[1] = {}
): Promise<{ readonly role: LiveRole; readonly verdict: Check["verdict"] }> => {
  const needsSurvey = !role.verify && !role.landmarks && (!role.login || needsBrowser(role.login))
  const { landmarks = role.landmarks, ...check } = needsSurvey
    ? await visitor.survey(role.session, hints)
    : { landmarks: undefined, ...(await visitor.check(role, role.session)) }
  return {
    role: check.verdict === "expired" ? role : { ...afterVisit(role, check), landmarks },
    verdict: check.verdict
  }
}

/** Logs in, and gives the role with its new session and the means to verify it. */
export const logInRole = async (
  role: Role & { readonly login: StepTest },
  visitor: RoleVisitor,
  wanted?: string
): Promise<LiveRole | Extract<Login, { problem: string }>> => {
  const { login, capturedAtMs } = role
  const { signal, environment, secrets } = visitor.setting
  // An identity provider refuses a code that it has seen, and the last login may have sent this very one.
  const isSamePeriod = Math.floor(Date.now() / totpPeriodMs) === Math.floor(capturedAtMs / totpPeriodMs)
  let result = await visitor.logIn(login, role.landmarks)
  if ("problem" in result && isSamePeriod && /\{\{\s*totp\./.test(JSON.stringify(login))) {
    await pause(Math.max(0, capturedAtMs - (capturedAtMs % totpPeriodMs) + totpPeriodMs - Date.now()), undefined, {
      signal
    })
    result = await visitor.logIn(login, role.landmarks)
  }
  if ("problem" in result) return result
  const { session, learned, landing, isFamiliar } = result
  const isSpelledOut = (value: string) => JSON.stringify(login).includes(JSON.stringify(value))
  const fresh: LiveRole = {
    ...role,
    session,
    // A declared secret outlasts any session, and stays where its owner keeps it.
    learned: learned.filter((value) => !Object.values(secrets).includes(value) || isSpelledOut(value)),
    verify: role.verify ?? (needsBrowser(login) ? undefined : closingChecks(login)),
    landmarks: isFamiliar ? role.landmarks : undefined,
    origin: environment.baseUrl && new URL(environment.baseUrl).origin,
    inputs: inputsOf(login, visitor.setting),
    capturedAtMs: Date.now()
  }
  if (isFamiliar) return fresh
  const checked = await checkRole(fresh, visitor, { landing, wanted: wanted ?? role.landmarks?.url })
  if (checked.verdict !== "expired") return checked.role
  const problem = fresh.verify
    ? "Its steps passed, but its verify steps then failed."
    : "Its steps passed, but the app still asks their session to log in. If it asks everybody there, end them on a page behind the login."
  return { problem, wasTried: true }
}
