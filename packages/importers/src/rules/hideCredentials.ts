import { unescape as decode } from "node:querystring"
import { isCredentialName, mentionsPassword } from "@vera/core/plain"
import { escapeTemplate, type Step, type StepOf, type Target } from "@vera/core/steps"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type { Conversion, Needs } from "../Conversion.ts"
import { isDistinctive, isOpaque, tokenShapes } from "./credentials.ts"
import { hasPlaceholder, placeholders } from "./literal.ts"
import { mapSteps, mapStrings, reachedSteps, type Variables } from "./mapSteps.ts"
import type { SecretNames } from "./SecretNames.ts"

type Hide = (text: string, hint: string) => string

const isSecretParameter = (name: string, value: string) =>
  isCredentialName(name) || (/^(key|code|ticket|appid)$/i.test(name) && isOpaque(value))
const isSecretCookie = (name: string, value: string) =>
  isCredentialName(name) || /sess|auth|login|remember/i.test(name) || isOpaque(value)

/** Credentials that a text labels itself: in URLs, forms, JSON and XML, and by their shape. */
const hideInText = (text: string, hide: Hide) =>
  text
    .replace(/(?<=:\/\/[^\s/:@]{0,200}:)[^\s/]+(?=@)/g, (value) => hide(decode(value), "PASSWORD"))
    .replace(/(?<=^|[?&#])([\w.%[\]-]{1,80})=([^&#\s"'<]+)/g, (all, name: string, value: string) =>
      isSecretParameter(decode(name), value) && value !== "*"
        ? `${name}=${hide(decode(value.replaceAll("+", " ")), decode(name))}`
        : all
    )
    .replace(/\b([\w-]{1,80})("?\s*:\s*")((?:[^"\\\n]|\\.){1,4000})"/g, (all, name, between, value) =>
      isCredentialName(name) ? `${name}${between}${hide(value.replace(/\\(["\\/])/g, "$1"), name)}"` : all
    )
    // The same inside a JSON string, as a GraphQL query's arguments are.
    .replace(/\b([\w-]{1,80})((?:\\")?\s*:\s*\\")([^"\\\n]{1,4000})(?=\\")/g, (all, name, between, value) =>
      isCredentialName(name) ? `${name}${between}${hide(value, name)}` : all
    )
    .replace(/<((?:\w+:)?([\w-]+))(\s[^<>]*)?>([^<>]+)(?=<\/\1>)/g, (all, tag, name, attributes = "", value) =>
      isCredentialName(name) ? `<${tag}${attributes}>${hide(value, name)}` : all
    )
    .replace(/(?<=\bBearer )[\w.~+/=-]{16,}/g, (value) => (isOpaque(value) ? hide(value, "TOKEN") : value))
    .replace(tokenShapes, (value) => hide(value, "TOKEN"))

const hideHeader = (name: string, value: string, hide: Hide) => {
  if (/^cookie$/i.test(name) && value.includes("="))
    return value.replace(/([^\s;=]+)=([^;]+)/g, (all, key, it) =>
      isSecretCookie(key, it) ? `${key}=${hide(it, `${key}_COOKIE`.replace(/cookie_(?=COOKIE)/i, ""))}` : all
    )
  if (!isCredentialName(name) && !/-key$/i.test(name.replace(/idempotency-key/i, ""))) return value
  const [, scheme = "", rest = value] = (/authorization/i.test(name) && /^([\w-]+ +)(.+)/s.exec(value)) || []
  return scheme + hide(rest, scheme ? (/^basic/i.test(scheme) ? "BASIC_AUTH" : "TOKEN") : name)
}

/** A value is a credential when the key that holds it says so. */
const hideByKey = <A>(value: A, hide: Hide): A =>
  mapStrings(value, (text, path) => {
    const [key = "", holder = ""] = [path.at(-1), path.at(-2)]
    if (isSecretParameter(key, text)) return hide(text, key)
    return key === "value" && isCredentialName(holder) ? hide(text, holder) : text
  })

/** A PIN may be sent as a number. */
const quoteNumbers = (value: unknown): unknown =>
  Array.isArray(value)
    ? value.map(quoteNumbers)
    : Predicate.isRecord(value)
      ? Record.map(value, (it, key) =>
          typeof it === "number" && it > 999 && isCredentialName(key) ? `${it}` : quoteNumbers(it)
        )
      : value

const hideRequest = (step: StepOf<"http">, hide: Hide): Step => {
  const [, scheme, username, password = "", rest] =
    /^(https?:\/\/)([^/?#:@]+)(?::([^/?#]*))?@(.*)/is.exec(step.url) ?? []
  const auth = username ? (step.auth ?? { username: decode(username), password: decode(password) }) : step.auth
  return {
    ...step,
    url: username ? `${scheme}${rest}` : step.url,
    body: step.body && hideInText(step.body, hide),
    // A key is often sent as the user name, with no password.
    auth: auth && {
      username: auth.password.length > 1 ? auth.username : hide(auth.username, "API_KEY"),
      password: auth.password.length > 1 ? hide(auth.password, "PASSWORD") : auth.password
    },
    headers: step.headers && Record.map(step.headers, (value, name) => hideHeader(name, value, hide)),
    ...hideByKey({ query: step.query, form: step.form, multipart: step.multipart, json: quoteNumbers(step.json) }, hide)
  }
}

const hideTyped = (text: string, target: Target | undefined, hide: Hide) => {
  const { within, frame, hasNot, hasNotText, ...own } = target ?? {}
  // Of `#password-form input[name=email]`, only the last part names the field.
  const last = own.css?.match(/(?:\[[^\]]*\]|[^\s>[])+/g)?.at(-1)
  const isBare = /^(input|textarea)?$/.test(last ?? "") && !own.name && !own.label && !own.placeholder && !own.testId
  const words = JSON.stringify(Object.values(isBare ? { ...within, ...own } : { ...own, css: last }))
  if (mentionsPassword(words) || /密码|パスワード|пароль|mot de passe|contraseña/i.test(words))
    return hide(text, "PASSWORD")
  const kind = /api.?key|access.?key|secret|token/i.exec(words)?.[0]
  return kind && isDistinctive(text) && !/\s/.test(text) ? hide(text, kind) : text
}

/** @param focused The element that keys go to when a step names none. */
const hideStep = (step: Step, focused: Target | undefined, hide: Hide): Step => {
  if (step.action === "http") return hideRequest(step, hide)
  if (step.action === "fill") return { ...step, value: hideTyped(step.value, step.target, hide) }
  if (step.action === "type") return { ...step, text: hideTyped(step.text, step.target ?? focused, hide) }
  if (step.action === "expect" && typeof step.value === "string")
    return { ...step, value: hideTyped(step.value, step.target, hide) }
  if (step.action === "setCookie" && isSecretCookie(step.name, step.value))
    return { ...step, value: hide(step.value, `${step.name}_COOKIE`) }
  if (step.action !== "script") return step
  for (const [, name = "", value = ""] of step.code.matchAll(/([\w-]+)["']?\s*[,:=]\s*["']([^"'\s]+)["']/g))
    if (isCredentialName(name) && (isOpaque(value) || (mentionsPassword(name) && /\d/.test(value)))) hide(value, name)
  if (!Array.isArray(step.args)) return { ...step, args: hideByKey(step.args, hide) }
  const args = step.args.map((it, index, all) => {
    const key = all[index - 1]
    return typeof it === "string" && typeof key === "string" && isCredentialName(key) ? hide(it, key) : it
  })
  return { ...step, args: hideByKey(args, hide) }
}

/** Fields that name things, and never hold the user's data. */
const structure = new Set(["action", "group", "as", "store", "steps", "else", "code", "source", "reason", "note"])
const locating = new Set(["css", "xpath", "selector", "testId", "role", "regex", "schema"])
const comparing = new Set(["equals", "contains", "oneOf", "not"])

/** Puts a secret's name in the place of each credential. What cannot hold a placeholder is masked. */
export const hideCredentials = (given: Conversion, names: SecretNames): Conversion => {
  // A variable that is put where a credential goes holds one, whatever its name.
  const carriers = new Set<string>()
  const hider =
    (source: string): Hide =>
    (text, hint) => {
      const [only, ...more] = text.matchAll(placeholders)
      if (only?.[0] === text && more.length === 0) carriers.add(`${only[1]?.split(/[.[]/).at(-1)}`)
      return names.hide(text, hint, source)
    }
  const isCarrier = (name: string) => carriers.has(name) || isCredentialName(name)
  const variables = (values: Variables, source: string) =>
    mapStrings(values, (text, path) => {
      const name = path.at(-1) ?? ""
      return isCarrier(name) ? hider(source)(text, isCredentialName(name) ? name : `${name}_SECRET`) : text
    })

  const stated = new Map(given.credentials?.map(({ name, value }) => [escapeTemplate(value), name]))
  const hideStated = (text: string, source: string) =>
    stated.has(text) ? names.hide(text, `${stated.get(text)}`, source) : text
  let focused: Target | undefined
  let conversion = mapSteps(given, {
    step: (step, source) => {
      if (/^(click|focus|fill|type)$/.test(step.action) && "target" in step) focused = step.target ?? focused
      else if (step.action === "goto" || (step.action === "press" && /Tab|Enter/.test(step.key))) focused = undefined
      const isSent = (path: ReadonlyArray<string>) =>
        /^(value|text|headers|query|form|json|variables)$/.test(path[0] ?? "")
      return hideStep(
        mapStrings(step, (text, path) => (isSent(path) ? hideStated(text, source) : text)),
        focused,
        hider(source)
      )
    },
    variables: (values, source) => mapStrings(values, (text) => hideStated(text, source))
  })
  for (const { name, value } of given.credentials ?? [])
    names.hide(escapeTemplate(value), name, given.tests[0]?.origin.file ?? "")
  for (let known = -1; known < carriers.size; ) {
    known = carriers.size
    conversion = mapSteps(conversion, { variables })
  }

  // An environment's variables cannot hold a placeholder, so the secret becomes a default of the tests that read it.
  const moved = new Map<string, string>()
  const withoutSecrets = (needs: Needs): Needs => ({
    ...needs,
    variables: Record.filter(needs.variables, (value, name) => {
      const hide = hider("the environment")
      const isSecret =
        isCarrier(name) ||
        stated.has(escapeTemplate(value)) ||
        hideInText(value, (it, hint) => hide(it, hint)) !== value
      const hidden = isSecret && value ? hide(escapeTemplate(value), name) : value
      if (hidden !== value && !moved.has(name)) moved.set(name, hidden)
      return hidden === value
    })
  })
  const environment = withoutSecrets(given.environment)
  const environments = Record.map(given.environments ?? {}, withoutSecrets)

  const everywhere = (edit: (text: string, path: ReadonlyArray<string>, source: string) => string) => {
    const inStep = (step: Step, source: string) =>
      mapStrings(step, (text, path) =>
        structure.has(path[0] ?? "") || (path[0] !== "json" && path.some((key) => locating.has(key)))
          ? text
          : edit(text, path, source)
      )
    conversion = mapSteps(conversion, {
      step: inStep,
      variables: (values, source) => mapStrings(values, (text, path) => edit(text, path, source))
    })
  }
  everywhere((text, path, source) => {
    const key = path.findLast((it) => !comparing.has(it))?.replace(/.*\./, "") ?? ""
    const isEchoed = isCredentialName(key) && !hasPlaceholder(text) && (names.found.has(text) || isOpaque(text))
    if (isEchoed) return hider(source)(text, key)
    if (/^authorization$/i.test(key) && path.at(-1) !== "type") return hideHeader(key, text, hider(source))
    return hideInText(text, hider(source))
  })
  everywhere((text) => names.replaceIn(text))

  const mask = (text: string) =>
    names.replaceIn(
      hideInText(text, (it) => (hasPlaceholder(it) ? it : "***")),
      () => "***"
    )
  const holdsOne = (text: string) => names.replaceIn(text) !== text || text.search(tokenShapes) >= 0
  conversion = mapSteps(conversion, {
    step: (step, source) => {
      if (step.action === "unconverted") return { ...step, reason: mask(step.reason) }
      let isStuck = false
      mapStrings(step, (text, path) => {
        isStuck ||=
          (path[0] === "code" || (path.at(-1) === "regex" && path[0] !== "else" && path[0] !== "steps")) &&
          holdsOne(text)
        return text
      })
      if (!isStuck) return step.note ? { ...step, note: mask(step.note) } : step
      return { action: "unconverted", source, reason: "A script or regular expression has a credential written in it" }
    }
  })
  return {
    ...conversion,
    tests: conversion.tests.map(({ origin, test }) => {
      const { name, description, skip } = test
      const read = moved.size > 0 ? JSON.stringify(reachedSteps(test, conversion.groups)) : ""
      const secrets = [...moved].filter(([key]) => read.includes(`{{${key}}}`) && !test.variables?.[key])
      const variables = secrets.length > 0 ? { ...test.variables, ...Object.fromEntries(secrets) } : test.variables
      return {
        origin: { ...origin, titlePath: origin.titlePath.map(mask) },
        test: { ...test, variables, ...mapStrings({ name, description, skip }, mask) }
      }
    }),
    losses: conversion.losses.map((loss) => ({ ...loss, reason: mask(loss.reason) })),
    environment,
    environments,
    credentials: undefined
  }
}
