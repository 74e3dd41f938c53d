import { isLoopback } from "@vera/core"
import { constantCase } from "@vera/core/plain"
import type { Step } from "@vera/core/steps"
import * as Record from "effect/Record"
import type { Conversion } from "../Conversion.ts"
import { mapSteps, mapStrings, type Variables } from "./mapSteps.ts"

const split = (url: string) => {
  const [, scheme = "https:", user, host, rest = ""] = /^(https?:)?\/\/([^/?#]*@)?([^/?#]+)(.*)$/is.exec(url) ?? []
  // A variable may end the host, as in `https://shop.test{{path}}`.
  const [, name = "", tail = ""] = /^([^{*]*[^{*.:-])(\{\{.*)?$/s.exec(host ?? "") ?? []
  const origin = URL.parse(`${scheme}//${name}`)?.origin
  return origin === undefined ? undefined : { origin, user, rest: tail + rest }
}

/** The variable that stands for an origin other than the base URL's. */
export const hostVariable = (origin: string): string =>
  `${constantCase(new URL(origin).host).replace(/^(?=\d)/, "HOST_")}_URL`

const requested = (step: Step) =>
  step.action === "goto" || step.action === "http" || step.action === "openTab" || step.action === "setCookie"
    ? step.url
    : undefined

const sends = /\b(fetch|sendBeacon|open|ajax)\(|\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace)\(/

/** The host on another machine that a script would ask, whatever the environment. */
const hostAskedBy = (step: Step) =>
  step.action === "script" && sends.test(step.code)
    ? Array.from(
        `${step.code} ${JSON.stringify(step.args)}`.matchAll(/["'`]https?:\/\/([\w.-]+)[:/"'`]/g),
        (it) => `${it[1]}`
      ).find((host) => !isLoopback(host))
    : undefined

/**
 * Takes every host out of the steps. URLs on the main host become relative and the others start with a variable, so a
 * test goes only where its environment sends it.
 */
export const rebaseHosts = (given: Conversion): Conversion => {
  // The variables that a URL starts with, or takes its host from.
  const heads = new Set<string>()
  const hosts = new Set<string>()
  const counts = new Map<string, number>()
  const notice = (url: string) => {
    const [, scheme, name] = /^(https?:\/\/)?\{\{\s*(?:[^{}]*\.)?(\w+)\s*\}\}/.exec(url) ?? []
    if (name) (scheme ? hosts : heads).add(name)
    const origin = split(url)?.origin
    if (origin) counts.set(origin, (counts.get(origin) ?? 0) + 1)
    return url
  }
  const onHeads = <V extends Variables>(values: V, edit: (url: string) => string) =>
    mapStrings(values, (text, path) => (heads.has(path.at(-1) ?? "") ? edit(text) : text))
  mapSteps(given, {
    step: (step) => {
      notice(requested(step) ?? "")
      return step
    }
  })
  for (let known = 0; known < heads.size; ) {
    known = heads.size
    mapSteps(given, { variables: (values) => onHeads(values, notice) })
    onHeads(given.environment.variables, notice)
  }

  const stated = URL.parse(given.environment.baseUrl ?? "")
  const isStated = stated !== null && /^https?:$/.test(stated.protocol)
  const base = isStated ? stated.origin : [...counts].sort((a, b) => b[1] - a[1])[0]?.[0]
  const baseUrl = isStated && stated.pathname !== "/" ? base + stated.pathname : base
  const variables: Record<string, string> = {}
  const origins = new Set(given.environment.origins)
  const names = new Map<string, string>()
  const nameOf = (origin: string) => {
    const stem = hostVariable(origin)
    let name = names.get(origin) ?? stem
    for (let count = 2; (variables[name] ?? origin) !== origin; count++) name = `${stem}_${count}`
    names.set(origin, name)
    variables[name] = origin
    return name
  }
  /** A host that is partly a variable, such as `api.{{region}}.example.com`, gives up the domain that it spells out. */
  const withoutDomains = (start: string) =>
    start.replace(/\{\{[^{}]*\}\}|(\w[\w-]*(?:\.[\w-]+)+)/g, (all, domain: string | undefined) => {
      if (!domain) return all
      const name = `${constantCase(domain).replace(/^(?=\d)/, "HOST_")}_HOST`
      variables[name] = domain
      return `{{${name}}}`
    })
  /** `//x` alone would name a host. */
  const relative = (rest: string) => (rest.startsWith("//") ? `/.${rest}` : rest)
  const rebase = (url: string, isOurs = true) => {
    const parts = split(url)
    if (!parts) return url.replace(/^https?:\/\/[^/?#]+/i, withoutDomains)
    if (parts.user) {
      const [scheme, host] = parts.origin.split("//")
      const name = nameOf(parts.origin).replace(/_URL/, "_HOST")
      variables[name] = `${host}`
      origins.add(parts.origin)
      return `${scheme}//${parts.user}{{${name}}}${parts.rest}`
    }
    if (parts.origin === base) return relative(parts.rest)
    if (isOurs) origins.add(parts.origin)
    return `{{${nameOf(parts.origin)}}}${parts.rest}`
  }
  const rooted = (url: string) => (/^([?#]|$)/.test(url) ? `/${url}` : url)
  /** Patterns and expectations send nothing, so other hosts may stay in them. */
  const onBase = (url: string) => (split(url)?.origin === base && base ? rooted(rebase(url)) : url)

  const conversion = mapSteps(given, {
    step: (step, source) => {
      const host = hostAskedBy(step)
      if (host)
        return {
          action: "unconverted",
          source,
          reason: `A script would send a request to ${host} from every environment`
        }
      const url = requested(step)
      if (url !== undefined && "url" in step) {
        const isOurs = step.action !== "http" || JSON.stringify(step).includes("{{secret.")
        return { ...step, url: split(url) ? rooted(rebase(url, isOurs)) : rebase(url) }
      }
      return "url" in step && typeof step.url === "string" ? { ...step, url: onBase(step.url) } : step
    },
    variables: (values) => onHeads(values, rebase)
  })

  // A default that names a host would apply in every environment, so it moves to the imported one.
  const tests = conversion.tests.map(({ origin, test }) => {
    const kept = Record.filter(test.variables ?? {}, (value, name) => {
      if (hosts.has(name) && typeof value === "string") variables[name] = value
      return !hosts.has(name)
    })
    return { origin, test: { ...test, variables: test.variables && kept } }
  })
  const environment = {
    ...given.environment,
    baseUrl,
    variables: { ...given.environment.variables, ...variables },
    origins: [...origins].filter((origin) => origin !== base)
  }
  return { ...conversion, tests, environment }
}
