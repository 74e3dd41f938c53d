import { setImmediate as nextTurn } from "node:timers/promises"
import type { Target } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { engineOf, selectorOf } from "../steps/elements/engineOf.ts"
import { frameOf, toLocator } from "../steps/target/toLocator.ts"
import { readFingerprints } from "./readFingerprints.ts"

type Paths = ReadonlyArray<string | undefined>

interface Injected {
  parseSelector(selector: string): unknown
  querySelectorAll(selector: unknown, root: object): Array<Element>
}

const options = { pathsOnly: true, maxElements: Number.MAX_SAFE_INTEGER }

/**
 * Runs in the page. Playwright works out the roles, names and texts of a whole document for a query, and forgets them
 * when the outermost query ends. So these all run inside one, as it asks its root for elements.
 */
const findAll = (injected: Injected, selectors: Array<string>, read: (all: Array<Element>) => Paths) => {
  const query = (selector: string, root: object) => injected.querySelectorAll(injected.parseSelector(selector), root)
  const found: Array<Array<Element>> = []
  const byRole = new Map<string, Array<Element>>()
  /** A role is sought in the document once, and each name among the elements that have it. */
  const rootFor = (selector: string) => {
    const [role] = /^internal:role=[a-z]+/.exec(selector) ?? []
    if (!role) return document
    if (!byRole.has(role)) byRole.set(role, query(role, document))
    return { querySelectorAll: () => byRole.get(role) }
  }
  const querySelectorAll = () => {
    for (const selector of selectors) found.push(query(selector, rootFor(selector)))
    return []
  }
  query("internal:role=none", { querySelectorAll })
  const places = new Map([...new Set(found.flat())].map((element, at) => [element, at]))
  return JSON.stringify([read([...places.keys()]), found.map((all) => all.map((it) => places.get(it)))])
}

const source = `(injected, selectors) => (${findAll})(injected, selectors,
  (all) => (${readFingerprints})(all, ${JSON.stringify(options)}).map((it) => it.xpath))`

/** Gives the paths of the elements that a target of `chooseTarget` finds. Those that are asked for together are found together. */
export const pathFinder = async (page: Page, testIdAttribute: string | undefined) => {
  const engine = await engineOf(page)
  const known = new Map<string, Promise<Paths>>()
  let batch: { readonly selectors: Array<string>; readonly found: Promise<Array<Paths>> } | undefined

  const together = async (frame: ReturnType<NonNullable<typeof engine>["mainFrame"]>, selectors: Array<string>) => {
    await nextTurn()
    batch = undefined
    const injected = await (await frame.context("utility")).injectedScript()
    const json = await injected.internalEvaluateExpression<string>(source, { isFunction: true }, selectors)
    const [paths, found]: [Paths, Array<Array<number>>] = JSON.parse(json)
    return found.map((places) => places.map((at) => paths[at]))
  }

  const find = async (target: Target): Promise<Paths> => {
    const locator = toLocator(page, target, testIdAttribute)
    if (!engine || frameOf(target)) return (await locator.evaluateAll(readFingerprints, options)).map((it) => it.xpath)
    const selectors = batch?.selectors ?? []
    batch ??= { selectors, found: together(engine.mainFrame(), selectors) }
    const at = selectors.push(selectorOf(locator)) - 1
    return (await batch.found)[at] ?? []
  }

  return (target: Target): Promise<Paths> => {
    const key = JSON.stringify(target)
    const paths = known.get(key) ?? find(target)
    known.set(key, paths)
    return paths
  }
}
