import { childOf, type Node, openSteps, scalarText, stepNodes } from "@vera/catalog/steps"
import { lineFinder } from "./lineFinder.ts"
import type { Selector } from "./lostSelectors.ts"
import { computed, readLocator, readRoute, type Wanted, wanted, wantedPattern } from "./readLocator.ts"

const wordings = {
  name: "text",
  text: "text",
  label: "label",
  placeholder: "label",
  altText: "label",
  title: "label"
} as const

const textOf = (node: Node | undefined) => scalarText(node)?.replace(/\{\{[^{}]*\}\}/g, computed)

const readPattern = (kind: Selector["kind"], node: Node | undefined, match: Selector["match"]): Wanted[] => {
  const [text, regex] = [textOf(node), textOf(childOf(node, "regex"))]
  if (regex) return wantedPattern(kind, regex, textOf(childOf(node, "flags")))
  return text === undefined ? [] : kind === "route" ? readRoute(text) : wanted(kind, text, match)
}

const readTarget = (target: Node | undefined): Wanted[] => {
  if (target?.kind !== "object") return []
  const at = (key: string) => childOf(target, key)
  const match = textOf(at("exact")) === "true" ? "exact" : "substring"
  return [
    ...Object.entries(wordings).flatMap(([key, kind]) => readPattern(kind, at(key), match)),
    ...readPattern("test-id", at("testId"), "exact"),
    ...readPattern("text", at("hasText"), "substring"),
    ...["css", "selector"].flatMap((key) => readLocator(textOf(at(key)) ?? at(key)?.written ?? "")),
    ...["within", "frame", "has", "and", "or"].flatMap((key) => readTarget(at(key)))
  ]
}

/** What a step test, group or role looks for on a page, and the routes that it asks for. */
export const stepSelectors = (path: string, content: string): Selector[] => {
  const { root, text } = openSteps("", { name: path, content })
  const lineOf = lineFinder(text)
  return stepNodes(root).flatMap((step) =>
    [
      ...readTarget(childOf(step, "target")),
      ...readTarget(childOf(step, "to")),
      ...["condition", "while"].flatMap((key) => readTarget(childOf(childOf(step, key), "target"))),
      ...readPattern("route", childOf(step, "url"), "exact")
    ].map((found) => ({ ...found, line: lineOf(step.offset ?? 0) }))
  )
}
