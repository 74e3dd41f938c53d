import { CookieJar, Cookie as JarCookie } from "tough-cookie"
import type { Cookie } from "./Cookies.ts"

/** Browsers keep no cookie for longer. */
const maxLifeMs = 400 * 24 * 3_600_000

/** The `Cookie` header that a browser with these cookies would send. */
export const cookieHeader = async (cookies: ReadonlyArray<Cookie>, url: URL): Promise<string> => {
  const jar = new CookieJar(undefined, { rejectPublicSuffixes: false })
  for (const { name, value, domain, path, secure } of cookies) {
    const host = domain.replace(/^\.|[[\]]/g, "")
    await jar.store.putCookie(
      new JarCookie({ key: name, value, domain: host, hostOnly: !domain.startsWith("."), path, secure })
    )
  }
  return jar.getCookieString(url.href)
}

/** What a browser would make of a `Set-Cookie` header, or undefined if it would refuse it. */
export const parseCookie = async (header: string, url: URL): Promise<Cookie | undefined> => {
  const parsed = JarCookie.parse(header, { loose: true })
  // The jar takes a host with no dot, or an address, for a public suffix. A browser lets it name itself.
  if (parsed?.domain === url.hostname && /^[^.]+$|^[\d.]+$/.test(url.hostname)) parsed.domain = null
  const cookie = parsed && (await new CookieJar().setCookie(parsed, url.href, { ignoreError: true }))
  if (!cookie) return undefined
  const endsAtMs = cookie.expiryTime() ?? Number.POSITIVE_INFINITY
  return {
    name: cookie.key,
    value: cookie.value,
    domain: cookie.hostOnly ? url.hostname : `.${cookie.domain}`,
    path: cookie.path ?? "/",
    expires:
      endsAtMs === Number.POSITIVE_INFINITY ? -1 : Math.max(1, Math.min(endsAtMs, Date.now() + maxLifeMs) / 1000),
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: cookie.sameSite === "strict" ? "Strict" : cookie.sameSite === "none" ? "None" : "Lax"
  }
}
