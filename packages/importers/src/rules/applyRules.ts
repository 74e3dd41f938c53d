import { branchesOf, Step, StepGroup, StepTest } from "@vera/core/steps"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as Schema from "effect/Schema"
import type { Conversion, Loss } from "../Conversion.ts"
import { hideCredentials } from "./hideCredentials.ts"
import { mapGroup, mapSteps, mapStrings, mapTest, reachedSteps } from "./mapSteps.ts"
import { rebaseHosts } from "./rebaseHosts.ts"
import { type FoundSecret, SecretNames } from "./SecretNames.ts"

export interface RuleOptions {
  /** Names that stand for other credentials already. */
  readonly takenSecrets?: Iterable<string> | undefined
  /** Is told each credential that was taken out, for a caller that has somewhere safe to put it. */
  readonly onSecret?: ((secret: FoundSecret) => void) | undefined
}

const isQuery = (json: unknown) =>
  Predicate.isRecord(json) &&
  typeof json.query === "string" &&
  /^\s*(query\b[^{]*)?\{/.test(json.query) &&
  !/\bmutation\b/.test(json.query)

export const changesData = (step: Step): boolean =>
  step.action === "http" && !/^(GET|HEAD|OPTIONS|TRACE)$/i.test(step.method ?? "GET") && !isQuery(step.json)

/** Braces that open no placeholder can only be the source's own text. */
const escapeBraces = (text: string) => text.replace(/(?<![\\{])\{\{(?!\{*\s*[A-Za-z_$][^{}]*\}\})/g, "\\{{")
const verbatim = new Set(["code", "reason", "source", "note", "steps", "else"])

/** Why a value does not fit its schema, without the value, which may be a credential. */
const misfit = <A, I>(schema: Schema.Schema<A, I>, value: unknown) =>
  Either.match(Schema.decodeUnknownEither(schema)(value, { onExcessProperty: "error" }), {
    onRight: () => undefined,
    onLeft: (error) => ParseResult.ArrayFormatter.formatErrorSync(error)[0]?.path.join(".") || "it"
  })

const withoutUndefined = <A>(value: A): A => JSON.parse(JSON.stringify(value))

const validate = (conversion: Conversion): Conversion => {
  const step = (it: Step, source: string): Step => {
    const where = misfit(Step, { ...it, ...Object.fromEntries(branchesOf(it).map(([key]) => [key, []])) })
    if (!where) return it
    return {
      action: "unconverted",
      source,
      reason: `A "${it.action}" step cannot hold what the source gives for ${where}`
    }
  }
  const losses: Array<Loss> = []
  const tests = conversion.tests.flatMap(({ origin, test: given }) => {
    const source = origin.file
    const steps: ReadonlyArray<Step> =
      given.steps.length > 0 || given.skip
        ? given.steps
        : [{ action: "unconverted", source, reason: `"${given.name}" has no steps` }]
    const whole = { ...given, name: given.name.trim() || "Untitled", steps }
    if (!misfit(StepTest, whole)) return { origin, test: withoutUndefined(whole) }
    const test = withoutUndefined(mapTest(whole, { step }, source))
    const where = misfit(StepTest, test)
    if (where) losses.push({ source, reason: `"${test.name}" is left out: a test cannot hold its ${where}` })
    return where ? [] : { origin, test }
  })
  const groups = Record.map(conversion.groups, (group, name) =>
    withoutUndefined(misfit(StepGroup, group) ? mapGroup(group, { step }, `the group ${name}`) : group)
  )
  return { ...conversion, tests, groups, losses: [...conversion.losses, ...losses] }
}

/**
 * The rules that every format's output goes through. Afterwards it holds no credential and no host, fits the schema,
 * tags the tests that change data, and lists every `unconverted` step among its losses.
 */
export const applyRules = (given: Conversion, options: RuleOptions = {}): Conversion => {
  const names = new SecretNames([...(options.takenSecrets ?? []), ...given.environment.secrets])
  const escaped = mapSteps(withoutUndefined(given), {
    step: (step) =>
      mapStrings(step, (text, path) =>
        verbatim.has(path[0] ?? "") || (path[0] === "expect" && path.includes("schema")) ? text : escapeBraces(text)
      )
  })
  const conversion = validate(withoutUndefined(rebaseHosts(hideCredentials(escaped, names))))

  const losses = new Map(conversion.losses.map((loss) => [`${loss.source} ${loss.reason}`, loss]))
  const tests = conversion.tests.map(({ origin, test }) => {
    const steps = reachedSteps(test, conversion.groups)
    for (const step of steps)
      if (step.action === "unconverted")
        losses.set(`${step.source} ${step.reason}`, { source: step.source, reason: step.reason })
    const tags = [...new Set([...(test.tags ?? []), "mutating"])]
    return { origin, test: steps.some(changesData) ? { ...test, tags } : test }
  })
  const text = JSON.stringify([tests, conversion.groups])
  const used = new Set(Array.from(text.matchAll(/(?<!\\)\{\{\s*(?:secret|totp)\.(\w+)/g), (match) => `${match[1]}`))
  for (const secret of names.found.values()) if (used.has(secret.name)) options.onSecret?.(secret)
  const environment = { ...conversion.environment, secrets: [...used].sort() }
  return { ...conversion, tests, losses: [...losses.values()], environment }
}
