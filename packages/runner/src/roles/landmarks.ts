import type { Secrets } from "@vera/catalog/inside"
import { expectsPresence, type Failure, type Landmarks, type StepTest, walkSteps } from "@vera/core/steps"
import { maskPath } from "../secrets/maskPath.ts"
import type { Signs } from "./lookAt.ts"

const loginPath = /[/#_.-](log|sign)[_-]?(in|on)\b|\/(sso|authorize|auth|sessions?\/new)\b/i
const loginWords = /(log|sign)(g?ed)?[ _-]?(in|on|out)|password/i
const refusal = /^(password$|status:40[13]$|denied:|text:.*(session.*expired|(logged|signed) out))/i

export const isLoginUrl = (url: string): boolean => loginPath.test(url.replace(/^\w+:\/\/[^/]*|\?.*/g, ""))

/** Whether a failure is like those of a visitor who is not logged in. */
export const suggestsSignedOut = ({ url = "", seen = "", message, failedRequests }: Failure): boolean =>
  isLoginUrl(url) || /\b401\b/.test([seen, message, ...failedRequests.map((it) => it.outcome)].join())

const wording = (test: StepTest) =>
  JSON.stringify(walkSteps(test).filter(({ step }) => /^(click|tap|press|goto|http|use|script)$/.test(step.action)))

/** Whether a test's own words say that it may end the session that it shares with others. */
export const mayLogOut = (test: StepTest): boolean => /(log|sign)[ _-]?(out|off)(?![a-z])/i.test(wording(test))
/** Whether a test's own words say that it may end as someone else. */
export const mayLogIn = (test: StepTest): boolean => /(log|sign)[ _-]?(in|on|up)\b|impersonat/i.test(wording(test))

/** Whether a test opens a login page itself, looks for one, or says at which address it should be. */
export const mayWantLoginPage = (test: StepTest): boolean =>
  walkSteps(test).some(({ step }) => {
    if (step.action !== "expect") return step.action === "goto" && isLoginUrl(step.url)
    return step.url !== undefined || (expectsPresence(step) && loginWords.test(JSON.stringify(step)))
  })

/** Where a login ended, if that is a page of the app that can be opened again: without a query or any token. */
export const revisitable = (landing: string, baseUrl: string, secrets: Secrets): string | undefined => {
  const url = URL.parse(landing)
  if (url?.origin !== new URL(baseUrl).origin) return undefined
  const path = url.pathname + (/^#!?\/[^?&=]*(?=\?|$)/.exec(url.hash)?.[0] ?? "")
  const isOneTime =
    isLoginUrl(path) || /callback|magic|verify|confirm/i.test(path) || maskPath(path, secrets).includes("*")
  return isOneTime ? undefined : url.origin + path
}

/** Undefined if the page is the same for both, and so cannot tell them apart. */
export const toLandmarks = (url: string, asRole: Signs, asStranger: Signs): Landmarks | undefined => {
  const signedIn = asRole.filter((sign) => !asStranger.includes(sign))
  const signedOut = asStranger.filter((sign) => !asRole.includes(sign))
  const shared = asRole.filter((sign) => asStranger.includes(sign))
  // A login page can differ from itself, by a random text or an "expired" notice.
  const isShutOut =
    shared.includes("password") && shared.some((sign) => sign.startsWith("at:") && isLoginUrl(sign.slice(3)))
  return signedIn.length + signedOut.length > 0 && !isShutOut ? { url, signedIn, signedOut, shared } : undefined
}

const share = (wanted: Signs, signs: Signs) => wanted.filter((it) => signs.includes(it)).length / (wanted.length || 1)

/** A page that is like neither view, as when the app is broken, does not count: its tests will say what is wrong. */
export const looksSignedOut = ({ signedIn, signedOut, shared }: Landmarks, signs: Signs): boolean => {
  if (signs.some((sign) => sign.startsWith("status:5"))) return false
  const [inside, outside] = [share(signedIn, signs), share(signedOut, signs)]
  const isRefused = signs.some((sign) => refusal.test(sign) && !signedIn.includes(sign) && !shared.includes(sign))
  const isBare = signedOut.length === 0 && inside === 0 && share(shared, signs) > 0.5
  // A page that refuses someone can keep its address and its frame.
  const wasRefusalSeen = signedOut.some((sign) => refusal.test(sign) && signs.includes(sign))
  return outside > inside || wasRefusalSeen || (isRefused && inside < 0.5) || isBare
}

export const looksSignedIn = ({ signedIn, signedOut }: Landmarks, signs: Signs): boolean =>
  share(signedIn, signs) > 0.7 && share(signedOut, signs) === 0
