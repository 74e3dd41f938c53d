import { call } from "../code/language/calls.ts"
import { fieldsOf, fixedNumber, member, option, optionsOf, remoteValue } from "../code/language/members.ts"
import { percySnapshot, perform, resize } from "../code/page/actions.ts"
import { appendedUrl } from "../code/page/network.ts"
import { pageCode } from "../code/page/pageCode.ts"
import { cookieNamed, readPage } from "../code/page/targets.ts"
import { concat, js, plainOf, regexIn } from "../code/value/residual.ts"
import {
  Dynamic,
  each,
  isCallable,
  isRecord,
  lookUp,
  type Methods,
  record,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { type Cy, chainOf, containing, elementsAt, fixed, libraryQueries, subjectOf, yieldOf } from "./Chain.ts"
import { scrollTo } from "./elementCommands.ts"
import { matchesOf } from "./jquery.ts"
import { sizzle } from "./sizzle.ts"

const screens: Record<string, readonly [number, number]> = {
  ...each("ipad-2 ipad-mini", () => [768, 1024] as const),
  ...each("iphone-3 iphone-4", () => [320, 480] as const),
  ...each("iphone-6 iphone-7 iphone-8 iphone-se2", () => [375, 667] as const),
  ...{ "iphone-5": [320, 568], "iphone-6+": [414, 736], "iphone-x": [375, 812], "iphone-xr": [414, 896] },
  ...{ "macbook-11": [1366, 768], "macbook-13": [1280, 800], "macbook-15": [1440, 900], "macbook-16": [1536, 960] },
  ...{ "samsung-note9": [414, 846], "samsung-s10": [360, 760] }
}

/** Cypress accepts every dialog unless a handler refuses, which steps must be told before the first page opens. */
const openPage = ({ run, state }: Cy) => {
  if (!state.hasPage && !state.answersDialogs) run.emit({ action: "dialog", always: true })
  state.hasPage = true
}

/** An object of the app's window. A spec shares the app's storage even before it visits, so a page is opened for it. */
export const inWindow = (cy: Cy, code: string, baseUrl: string | undefined): Value => {
  const { run } = cy
  if (run.isDeclaring) return unsupported("The window is used outside any test")
  if (!cy.state.hasPage) {
    openPage(cy)
    run.emit({ action: "goto", url: appendedUrl(run, baseUrl, "/"), waitUntil: "commit" })
  }
  return remoteValue(run, { code })
}

export const pageCommands = (cy: Cy, baseUrl: () => string | undefined): Methods => {
  const { run } = cy
  const done = (_?: unknown) => chainOf(cy, fixed(undefined))
  const live = (read: () => Value, options?: Value) =>
    chainOf(cy, { read, isLive: true, timeoutMs: optionsOf(run, options, "decode domain").timeoutMs })
  const window = (code = "window", options?: Value) => live(() => inWindow(cy, code, baseUrl()), options)
  const root = () => ({ within: cy.state.within })
  const location = (key: Value) => member(run, new Dynamic(js`new URL(${readPage(run, "url")})`), key)
  const storage = (name: string) => () =>
    live(() => run.compute(`${name}.length > 0 ? { [location.origin]: { ...${name} } } : {}`))
  const clear = (name: string) => (key: Value) => {
    const fits = key === undefined || isRecord(key) ? "true" : regexIn(key) ? js`${key}.test(key)` : js`key === ${key}`
    return done(
      cy.state.hasPage && perform(run, `for (const key of Object.keys(${name})) if (${fits}) ${name}.removeItem(key)`)
    )
  }

  const picture = (name: Value) =>
    done(run.emit({ action: "screenshot", name: typeof name === "string" ? run.text(name) : undefined }))
  return {
    ...libraryQueries(cy, root),
    visit: (first, second) => {
      const { get, timeoutMs = 60_000 } = optionsOf(
        run,
        isRecord(first) ? first : second,
        "url qs failOnStatusCode retryOnStatusCodeFailure retryOnNetworkFailure onBeforeLoad onLoad"
      )
      const query = fieldsOf(run, get("qs")).flatMap(([key, it], at) => [
        at > 0 ? "&" : "?",
        encodeURIComponent(key),
        "=",
        it instanceof Dynamic ? new Dynamic(js`encodeURIComponent(${it})`) : encodeURIComponent(`${plainOf(it)}`)
      ])
      const url = appendedUrl(run, baseUrl(), concat(get("url") ?? first, ...query))
      openPage(cy)
      if (get("onBeforeLoad"))
        run.emit({ ...run.script({ code: `${pageCode(run, get("onBeforeLoad"))}(window)` }, true), onLoad: true })
      run.emit({ action: "goto", url, failOnStatus: get("failOnStatusCode") !== false || undefined, timeoutMs })
      if (get("onLoad")) call(run, get("onLoad"), [remoteValue(run, { code: "window" })])
      return window()
    },
    get: (selector, options) => {
      if (typeof selector !== "string" || !selector.startsWith("@")) {
        const within = matchesOf(
          run,
          optionsOf(run, options, "includeShadowDom withinSubject").get("withinSubject")
        )?.target
        const from = option(run, options, "withinSubject") === null ? {} : { within: within ?? cy.state.within }
        return elementsAt(cy, matchesOf(run, selector) ?? { target: sizzle(run, selector, from) }, options)
      }
      const subject = subjectOf(member(run, cy.state.aliases, selector.slice(1)))
      if (!subject || subject.route) return unsupported(`The alias ${selector} is not known, or names an intercept`)
      const matches = matchesOf(run, member(run, cy.state.context, selector.slice(1)))
      return matches ? elementsAt(cy, matches, options) : chainOf(cy, { ...subject, implied: undefined })
    },
    contains: (...args) => elementsAt(cy, { target: containing(run, root(), args) }, args.find(isRecord)),
    root: () => elementsAt(cy, { target: cy.state.within ?? { css: ":root" } }),
    focused: (options) => elementsAt(cy, { target: { css: ":focus", nth: -1 } }, options),
    wrap: (value, options) => {
      const matches = matchesOf(run, value)
      return matches ? elementsAt(cy, matches, options) : chainOf(cy, subjectOf(value) ?? fixed(value))
    },
    // biome-ignore lint/suspicious/noThenProperty: it is Cypress's command
    then: (...args) =>
      chainOf(
        cy,
        yieldOf(cy, () => call(run, args.at(-1), [], cy.state.context), fixed(undefined))
      ),
    session: (_, setUp, options) => {
      run.emit({ action: "clearCookies" })
      for (const name of ["localStorage", "sessionStorage"]) clear(name)(undefined)
      call(run, setUp)
      const validate = option(run, options, "validate")
      return done(isCallable(validate) && call(run, validate))
    },
    url: (options) => live(() => readPage(run, "url"), options),
    title: (options) => live(() => readPage(run, "title"), options),
    hash: (options) => live(() => location("hash"), options),
    location: (key, options) =>
      typeof key === "string"
        ? live(() => location(key), options)
        : live(() => record(each("hash host hostname href origin pathname port protocol search", location)), key),
    window: (options) => window("window", options),
    document: (options) => window("document", options),
    reload: () => done(run.emit({ action: "reload", timeoutMs: 60_000 })),
    go: (way) => {
      const count = way === "back" ? -1 : way === "forward" ? 1 : fixedNumber(run, way)
      for (let left = Math.abs(count); left > 0; left--)
        run.emit({ action: count < 0 ? "back" : "forward", timeoutMs: 60_000 })
      return done()
    },
    viewport: (first, second) => {
      const size =
        typeof first === "string"
          ? [...(lookUp(screens, first) ?? unsupported(`The screen "${first}" is not known`))]
          : [first, second]
      const [width, height] = second === "landscape" ? size.reverse() : size
      return done(resize(run, width, height))
    },
    scrollTo: (...args) => done(scrollTo(run, undefined, args)),
    press: (key) => done(run.emit({ action: "press", key: run.text(key) })),
    screenshot: picture,
    percySnapshot: (name) => done(percySnapshot(cy, name)),
    getCookie: (name, options) =>
      chainOf(cy, { ...fixed(cookieNamed(run, name)), timeoutMs: optionsOf(run, options, "").timeoutMs }),
    ...each("getCookies getAllCookies", () => () => chainOf(cy, fixed(readPage(run, "cookies")))),
    setCookie: (name, value, options) => {
      optionsOf(run, options, "path secure httpOnly sameSite expiry")
      return done(run.emit({ action: "setCookie", name: run.text(name), value: run.text(value) }))
    },
    clearCookie: (name) => done(run.emit({ action: "clearCookies", name: run.text(name) })),
    ...each("clearCookies clearAllCookies", () => () => done(run.emit({ action: "clearCookies" }))),
    ...each("clearLocalStorage clearAllLocalStorage", () => clear("localStorage")),
    clearAllSessionStorage: clear("sessionStorage"),
    getAllLocalStorage: storage("localStorage"),
    getAllSessionStorage: storage("sessionStorage"),
    ...each("log debug pause end", () => done)
  }
}
