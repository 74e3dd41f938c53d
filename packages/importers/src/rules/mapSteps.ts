import { branchesOf, type Step, type StepGroup, type StepTest } from "@vera/core/steps"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import type { Conversion } from "../Conversion.ts"

export type Variables = Readonly<Record<string, unknown>>

export interface Edit {
  readonly step?: (step: Step, source: string) => Step
  /** For every place that gives variables their values. */
  readonly variables?: (variables: Variables, source: string) => Variables
}

const mapList = (steps: ReadonlyArray<Step>, edit: Edit, source: string): Array<Step> =>
  steps.map((given) => {
    const step = edit.step?.(given, source) ?? given
    if ("steps" in step)
      return { ...step, ...Object.fromEntries(branchesOf(step).map(([key, it]) => [key, mapList(it, edit, source)])) }
    if (!edit.variables) return step
    if (step.action === "set") return { ...step, variables: edit.variables(step.variables, source) }
    return step.action === "use" && step.with ? { ...step, with: edit.variables(step.with, source) } : step
  })

export const mapGroup = (group: StepGroup, edit: Edit, source = ""): StepGroup => ({
  ...group,
  params: group.params && (edit.variables?.(group.params, source) ?? group.params),
  steps: mapList(group.steps, edit, source)
})

export const mapTest = (test: StepTest, edit: Edit, source = ""): StepTest => ({
  ...test,
  variables: test.variables && (edit.variables?.(test.variables, source) ?? test.variables),
  groups: test.groups && Record.map(test.groups, (group) => mapGroup(group, edit, source)),
  setup: test.setup && mapList(test.setup, edit, source),
  steps: mapList(test.steps, edit, source),
  cleanup: test.cleanup && mapList(test.cleanup, edit, source)
})

/** Edits every step of every test and group, nested ones too. */
export const mapSteps = (conversion: Conversion, edit: Edit): Conversion => ({
  ...conversion,
  tests: conversion.tests.map(({ origin, test }) => ({ origin, test: mapTest(test, edit, origin.file) })),
  groups: Record.map(conversion.groups, (group, name) => mapGroup(group, edit, `the group ${name}`))
})

/** The steps of a test, and of the shared groups that it reaches. */
export const reachedSteps = (test: StepTest, shared: Conversion["groups"]): Array<Step> => {
  const found: Array<Step> = []
  const seen = new Set(Object.keys(test.groups ?? {}))
  const step = (it: Step) => {
    found.push(it)
    if (it.action !== "use" || seen.has(it.group)) return it
    seen.add(it.group)
    const group = Object.hasOwn(shared, it.group) && shared[it.group]
    if (group) mapGroup(group, { step })
    return it
  }
  mapTest(test, { step })
  return found
}

/** Edits every string of a JSON value, which keeps its shape. `path` holds the keys that lead to the string. */
export const mapStrings = <A>(
  value: A,
  edit: (text: string, path: ReadonlyArray<string>) => string,
  path: ReadonlyArray<string> = []
): A =>
  (typeof value === "string"
    ? edit(value, path)
    : Array.isArray(value)
      ? value.map((item) => mapStrings(item, edit, path))
      : Predicate.isRecord(value)
        ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, mapStrings(it, edit, [...path, key])]))
        : value) as A
