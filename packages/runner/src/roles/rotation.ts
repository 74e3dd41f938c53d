import type { Session } from "@vera/core/steps"
import { forEachString, isKeptCredential } from "../secrets/learn.ts"

/** The values that may prove who a session's user is, by where they are kept. */
const credentialsOf = ({ cookies, origins }: Session) => {
  const found = new Map<string, string>()
  const collect = (place: string, name: string, value: unknown) =>
    forEachString(value, (key, text) => isKeptCredential(key, text) && found.set(`${place} ${name} ${key}`, text), name)
  for (const { name, value, domain } of cookies) collect(domain, name, value)
  for (const { origin, localStorage, sessionStorage = [], indexedDB } of origins) {
    for (const { name, value } of [...localStorage, ...sessionStorage]) collect(origin, name, value)
    collect(origin, "", indexedDB)
  }
  return found
}

const isRefresh = (place: string) => /refresh|\brt\b/i.test(place.slice(place.indexOf(" ")))

export const hasRefreshToken = (session: Session): boolean => [...credentialsOf(session).keys()].some(isRefresh)

/** What became of a session's credentials in use: nothing, some were replaced, or a refresh token was. */
export const renewalOf = (before: Session, after: Session): "none" | "replaced" | "refreshed" => {
  const now = credentialsOf(after)
  const replaced = [...credentialsOf(before)].filter(([place, value]) => (now.get(place) ?? value) !== value)
  return replaced.length === 0 ? "none" : replaced.some(([place]) => isRefresh(place)) ? "refreshed" : "replaced"
}

/** A session with the credentials that it came to have, and without anything else that a test left in it. */
export const carryForward = (before: Session, after: Session): Session => {
  const isCredential = (session: Session) => credentialsOf(session).size > 0
  const cookies = before.cookies.map((cookie) => {
    const next = after.cookies.find((it) =>
      (["name", "domain", "path"] as const).every((key) => it[key] === cookie[key])
    )
    return next && isCredential({ cookies: [next], origins: [] }) ? next : cookie
  })
  const origins = before.origins.map((place) => {
    const next = after.origins.find((it) => it.origin === place.origin)
    const holds = (part: Partial<typeof place>) =>
      isCredential({ cookies: [], origins: [{ origin: "", localStorage: [], ...part }] })
    const carry = (kind: "localStorage" | "sessionStorage") =>
      (place[kind] ?? []).map((entry) => {
        const replacement = next?.[kind]?.find(({ name }) => name === entry.name)
        return replacement && holds({ localStorage: [replacement] }) ? replacement : entry
      })
    const indexedDB = place.indexedDB?.map((database) => {
      const nameOf = (it: unknown) => Reflect.get(Object(it), "name")
      const replacement = next?.indexedDB?.find((it) => nameOf(it) === nameOf(database))
      return holds({ indexedDB: [replacement] }) ? replacement : database
    })
    return { ...place, localStorage: carry("localStorage"), sessionStorage: carry("sessionStorage"), indexedDB }
  })
  return { cookies, origins }
}

const expiryOf = (token: string) => {
  const claims = `${Buffer.from(/^eyJ[\w-]+\.([\w-]+)\./.exec(token)?.[1] ?? "", "base64url")}`
  return Number(/"exp":\s*(\d+)/.exec(claims)?.[1] ?? 0)
}

/** When the first of a session's cookies or JWTs that is still good runs out. */
export const nextExpiryMs = (session: Session, nowMs: number): number => {
  const cookies = session.cookies.filter((it) => isKeptCredential(it.name, it.value)).map((it) => it.expires)
  const times = [...cookies, ...Array.from(credentialsOf(session).values(), expiryOf)].map((seconds) => seconds * 1000)
  return Math.min(...times.filter((atMs) => atMs > nowMs))
}
