import type { Environment } from "../run/Environment.ts"
import { type ErrorCode, VeraError } from "../VeraError.ts"
import type { Step, StepOf } from "./Step.ts"
import type { StepPath } from "./StepRun.ts"
import type { StepTest } from "./StepTest.ts"
import { stepFaults } from "./stepFaults.ts"
import { expandStep } from "./template/expandStep.ts"
import { builtInNames, expandJson, secretIn } from "./template/placeholders.ts"
import { unknownAriaRoles } from "./unknownAriaRoles.ts"
import { keysOf, valueAt } from "./valueAt.ts"
import { branchesOf, groupOf } from "./walkSteps.ts"

export interface TestProblem {
  readonly code: ErrorCode
  readonly path: StepPath
  readonly message: string
}

/** Counted with each group's steps once for each use. */
export const maxSteps = 10_000
export const maxDepth = 32

/** A path as users read it: `steps[2]`, `groups.login.steps[0]`. */
export const describePath = (path: StepPath): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("")

/** The variables that override a test's own defaults: the environment's, then the run's. */
export const givenVariables = (
  { baseUrl, variables }: Environment,
  ofRun: Readonly<Record<string, unknown>> = {}
): Readonly<Record<string, unknown>> => ({
  ...(baseUrl === undefined ? {} : { baseUrl: baseUrl.replace(/\/+$/, "") }),
  ...variables,
  ...ofRun
})

const listed = (names: Iterable<string>) => {
  const all = [...names]
  return all.length === 0
    ? "There are none."
    : `There are: ${all.slice(0, 30).join(", ")}${all.length > 30 ? ", …" : "."}`
}

const variablesSetBy = (step: Step): ReadonlyArray<string> => {
  if (step.action === "http" || step.action === "awaitRequest") return Object.keys(step.store ?? {})
  if (step.action === "repeat") return [step.as ?? []].flat()
  return step.action === "store" || step.action === "script" || step.action === "download" ? [step.as ?? []].flat() : []
}

interface Place {
  readonly params: ReadonlySet<string>
  readonly groups: ReadonlyArray<string>
  readonly depth: number
}

/** Every reason why a test cannot run in an environment, found without running it. */
export const checkTest = (
  test: StepTest,
  environment: Environment = {},
  variables: Readonly<Record<string, unknown>> = {}
): ReadonlyArray<TestProblem> => {
  const problems = new Map<string, TestProblem>()
  const report = (code: ErrorCode, path: StepPath, message: string) =>
    problems.set(`${describePath(path)} ${message}`, { code, path, message })
  const known = new Set(Object.keys(givenVariables(environment, variables)))
  const watched = new Set<string>()
  const secrets = environment.secrets ?? []
  let visited = 0

  const lookupAt = (path: StepPath, params: ReadonlySet<string>) => (name: string) => {
    const secret = secretIn(name)
    const isKnown = [name, keysOf(name)[0] ?? ""].some((one) => known.has(one) || params.has(one))
    if (secret && !secrets.includes(secret.name))
      report(
        "secret_missing",
        path,
        `The environment lists no secret "${secret.name}". Add it to its "secrets". ${listed(secrets)}`
      )
    if (!secret && !isKnown && !builtInNames.includes(name))
      report(
        "variable_missing",
        path,
        `No variable "${name}" is set by this point. ${listed([...params, ...known])} For plain braces, write \\{{.`
      )
    return "value"
  }

  const visitUse = (step: StepOf<"use">, path: StepPath, place: Place) => {
    const group = groupOf(test, step.group)
    const fault = (message: string) => void report("steps_invalid", path, message)
    expandJson(step.with, lookupAt(path, place.params))
    if (!group) return fault(`There is no group "${step.group}". ${listed(Object.keys(test.groups ?? {}))}`)
    if (place.groups.includes(step.group))
      return fault(`The group "${step.group}" uses itself: ${[...place.groups, step.group].join(" → ")}.`)
    if (group.steps.length === 0) return fault(`The group "${step.group}" has no steps.`)
    const defaults = group.params ?? {}
    const params = new Set(Object.keys(step.with ?? {}))
    for (const name of params)
      if (!Object.hasOwn(defaults, name))
        fault(`The group "${step.group}" has no parameter "${name}". ${listed(Object.keys(defaults))}`)
    for (const [name, value] of Object.entries(defaults)) {
      if (params.has(name)) continue
      if (value === null) fault(`The group "${step.group}" needs the parameter "${name}". Give it in "with".`)
      expandJson(value, lookupAt(["groups", step.group, "params", name], params))
      params.add(name)
    }
    visit(group.steps, ["groups", step.group, "steps"], {
      params,
      groups: [...place.groups, step.group],
      depth: place.depth + 1
    })
  }

  const visitStep = (step: Step, path: StepPath, place: Place) => {
    const lookup = lookupAt(path, place.params)
    try {
      for (const fault of stepFaults(expandStep(step, lookup))) report("steps_invalid", path, fault)
    } catch (error) {
      if (!(error instanceof VeraError)) throw error
      report(error.code, path, error.message)
    }
    for (const problem of unknownAriaRoles(step, path)) report(problem.code, problem.path, problem.message)
    // A misspelt variable would send every run down the same branch.
    if (step.action === "if" && !test.importedFrom)
      for (const [name, matcher] of Object.entries(step.condition.variable ?? {}))
        if (!name.includes("{{") && valueAt(matcher, ["exists"]) === undefined) lookup(name)
    for (const name of variablesSetBy(step)) known.add(name)
    switch (step.action) {
      case "goto":
      case "openTab":
      case "http":
        if (step.url === undefined || step.url.includes("{{")) return
        if (!URL.canParse(step.url) && environment.baseUrl === undefined)
          report(
            "config_invalid",
            path,
            `"${step.url}" is relative, and there is no base URL. Give the environment a "baseUrl".`
          )
        return
      case "expect":
        // A misspelt variable would satisfy any negated check.
        for (const [name, matcher] of Object.entries(step.variable ?? {}))
          if (!name.includes("{{") && valueAt(matcher, ["exists"]) !== false) lookup(name)
        return
      case "set":
        for (const [name, value] of Object.entries(step.variables)) {
          expandJson(value, lookup)
          known.add(name)
        }
        return
      case "stub":
      case "watchRequest":
        if (step.as !== undefined) watched.add(step.as)
        return
      case "awaitRequest":
        if (step.name !== undefined && !step.name.includes("{{") && !watched.has(step.name))
          report("steps_invalid", path, `No earlier stub or watchRequest is named "${step.name}". ${listed(watched)}`)
        return
      case "unconverted":
        report(
          "test_incomplete",
          path,
          `The import could not convert ${step.source}: ${step.reason}. Replace this step with steps that do the same.`
        )
        return
      case "use":
        return visitUse(step, path, place)
      default:
        for (const [branch, inner] of branchesOf(step))
          visit(inner, [...path, branch], { ...place, depth: place.depth + 1 })
    }
  }

  const visit = (steps: ReadonlyArray<Step> | undefined, list: StepPath, place: Place): void => {
    if (place.depth > maxDepth) report("steps_invalid", list, `Groups and conditions nest more than ${maxDepth} deep.`)
    else
      for (const [index, step] of (steps ?? []).entries())
        if (++visited <= maxSteps) visitStep(step, [...list, index], place)
  }

  const top: Place = { params: new Set(), groups: [], depth: 0 }
  if (test.steps.length === 0) report("steps_invalid", ["steps"], "The test has no steps. Add at least one.")
  for (const [name, value] of Object.entries(test.variables ?? {})) {
    if (!known.has(name)) expandJson(value, lookupAt(["variables", name], top.params))
    known.add(name)
  }
  for (const list of ["setup", "steps", "cleanup"] as const) visit(test[list], [list], top)
  if (visited > maxSteps)
    report("steps_invalid", ["steps"], `The test would run more than ${maxSteps} steps. Split it.`)
  return [...problems.values()]
}
