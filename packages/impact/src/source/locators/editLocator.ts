import type { Site } from "@vera/core"
import type { Splice } from "@vera/core/repair"
import type { Target } from "@vera/core/steps"
import type { CallExpression, Node } from "oxc-parser"
import { propertyOf } from "../constantFinder.ts"
import { keyOf } from "../scriptTree.ts"
import { stringValue, unwrap } from "../syntax.ts"
import { offsetOf } from "./offsetOf.ts"
import type { Script, Scripts, Written } from "./Scripts.ts"
import { servesOnlyLocators } from "./servesOnlyLocators.ts"
import {
  type Call,
  callFor,
  isGetBy,
  quoted,
  selectorFor,
  spell,
  takesSelector,
  takesSelectorAndValue
} from "./spelling.ts"

export type LocatorEdit =
  | {
      readonly _tag: "Edited"
      readonly splice: Splice
      /** The call as it reads before and after, with the values of its constants. */
      readonly before: string
      readonly after: string
      /** If the splice changes a constant, which other calls may read: its old value. */
      readonly constant: string | undefined
    }
  | { readonly _tag: "Refused"; readonly message: string }

export interface EditOptions {
  readonly testIdAttribute: string
  /** A constant in such a file stays as it is, as does one that more than locators read, and the call gets a value of its own. */
  readonly isOfApp?: ((file: string) => boolean) | undefined
}

const isLiteral = (node: Node) => node.type === "Literal" || stringValue(node) !== undefined

/** V8 places a method's call at the method's name. */
const callAt = ({ text, nodes }: Script, site: Site) => {
  const offset = offsetOf(text, site)
  for (const call of nodes) {
    const callee = call.type === "CallExpression" ? unwrap(call.callee) : undefined
    if (call.type !== "CallExpression" || callee?.type !== "MemberExpression" || callee.computed) continue
    const [at, method] = [callee.property.start, keyOf(callee) ?? ""]
    // A byte order mark may or may not be counted.
    if (Math.abs(at - offset) > 1) continue
    if (isGetBy(method) || takesSelector.test(method) || takesSelectorAndValue.test(method)) return { call, method, at }
  }
  return undefined
}

const styleOf = ({ text, nodes }: Script, call: CallExpression) => {
  const strings = nodes.filter((it) => it.type === "Literal" && typeof it.value === "string")
  const near = strings.find(({ start }) => start > call.callee.end && start < call.end) ?? strings[0]
  const braces = nodes.filter(({ type }) => type === "ObjectExpression" || type === "ObjectPattern")
  const opening = braces.map(({ start }) => text.charAt(start + 1)).find((next) => /[ \w]/.test(next))
  return { quote: near ? text.charAt(near.start) : '"', padding: opening === undefined || opening === " " ? " " : "" }
}

/**
 * Makes the call at `site` find `target` in the least that can be changed: one string where that will do, in the
 * constant that holds it if there is one, and else the call's name and arguments. The rest of its chain stays.
 */
export const editLocator = (scripts: Scripts, site: Site, target: Target, options: EditOptions): LocatorEdit => {
  const where = `${site.file}:${site.line}`
  const refuse = (message: string) => ({ _tag: "Refused", message }) as const
  const script = scripts.get(site.file)
  if (!script) return refuse(`${site.file} cannot be read as JavaScript or TypeScript in UTF-8.`)
  const found = callAt(script, site)
  const [first, second] = found?.call.arguments ?? []
  if (!found || !first) return refuse(`The locator is not made by a plain call at ${where}.`)
  const { call, method, at } = found
  const source = ({ script, node }: Written) => script.text.slice(node.start, node.end)
  const follow = (node: Node, within = script) => scripts.follow({ script: within, node })

  const given = isGetBy(method) && second ? follow(second) : undefined
  const entries = given?.node.type === "ObjectExpression" ? given.node.properties : undefined
  const option = (name: string) => {
    const node = propertyOf(given?.node, name)
    return node && { node, value: follow(node, given?.script) }
  }
  const value = follow(first)
  const parts = [
    value,
    ...(entries ?? []).map((it) => (it.type === "Property" ? follow(it.value, given?.script) : undefined))
  ]
  if ((given && !entries) || parts.some((it) => !it || !isLiteral(it.node)))
    return refuse(
      `${script.text.slice(at, call.end).replace(/\s+/g, " ")} at ${where} is computed, so it may serve other elements too.`
    )

  const way = callFor(target)
  const outer = target.within && callFor(target.within)
  const { hasText } = target.within ?? {}
  if (!way || (target.within && !outer) || typeof hasText === "object")
    return refuse("The new locator cannot be written as code.")
  const style = styleOf(script, call)
  const name = option("name")
  const oldValue = stringValue(value.node)
  const shown = (written: Written) => {
    const text = stringValue(written.node)
    return text === undefined ? source(written) : quoted(text, '"')
  }
  const listed = (entries ?? []).map((it, index) => `${keyOf(it)}: ${shown(parts[index + 1] ?? value)}`).join(", ")
  const asRead = isGetBy(method) ? method : "locator"
  const before = `${asRead}(${shown(value)}${listed && `, { ${listed} }`})`
  const edited = (
    written: Pick<Script, "file" | "text">,
    start: number,
    end: number,
    text: string,
    after: string,
    constant?: string
  ): LocatorEdit => ({
    _tag: "Edited",
    splice: { file: written.file, start, before: written.text.slice(start, end), after: text },
    before,
    after,
    constant
  })
  const setString = (used: Node, written: Written, text: string) => {
    const isOwn = written.script === script && written.node.start > at && written.node.end < call.end
    const isInline = !isOwn && (options.isOfApp?.(written.script.file) || !servesOnlyLocators(scripts, written))
    const { script: home, node } = isInline ? { script, node: used } : written
    const quote = /["'`]/.exec(home.text.charAt(node.start))?.[0] ?? style.quote
    const isShorthand = isInline && entries?.some((it) => it.type === "Property" && it.shorthand && it.value === used)
    const after = before.replace(shown(written), () => quoted(text, '"'))
    return edited(
      home,
      node.start,
      node.end,
      `${isShorthand ? "name: " : ""}${quoted(text, quote)}`,
      after,
      isOwn || isInline ? undefined : (stringValue(node) ?? "")
    )
  }

  const isExact = option("exact")?.value.node
  const isAsExact = (isExact?.type === "Literal" && isExact.value === true) || !way.exact
  if (!outer && way.method === method && isAsExact) {
    if (method !== "getByRole") return setString(first, value, way.value)
    if (way.value === oldValue && name && way.name !== undefined && given?.script === script)
      return setString(name.node, name.value, way.name)
    if (
      way.value !== oldValue &&
      way.name === stringValue(name?.value.node) &&
      (entries?.length ?? 0) <= 2 &&
      !option("level")
    )
      return setString(first, value, way.value)
  }

  const isConstant = value.script !== script || value.node.start < at || value.node.start > call.end
  const keepsForm =
    method !== "locator" ||
    second !== undefined ||
    isConstant ||
    (way.method === "getByTestId" && /^\[[^\]]+\]$/.test(oldValue ?? ""))
  if (!isGetBy(method) && keepsForm) {
    const quote =
      /^\[[\w-]+\W?='/.test(oldValue ?? "") || value.script.text.charAt(value.node.start) === '"' ? "'" : '"'
    const filter = hasText === undefined ? [] : [`:scope:has-text(${JSON.stringify(hasText)})`]
    const asSelector = (it: Call) => selectorFor(it, options.testIdAttribute, quote)
    const selectors = [...(outer ? [asSelector(outer), ...filter] : []), asSelector(way)]
    return selectors.includes(undefined)
      ? refuse(`${where} takes a selector string, which cannot find an element by its label.`)
      : setString(first, value, selectors.join(" >> "))
  }
  const chain = (as: typeof style) => {
    const filter =
      hasText === undefined ? [] : [`filter({${as.padding}hasText: ${quoted(hasText, as.quote)}${as.padding}})`]
    return [...(outer ? [spell(outer, as), ...filter] : []), spell(way, as)].join(".")
  }
  // A state that the role was asked for is part of what the test expects.
  const kept = (entries ?? []).map(keyOf).filter((key) => key !== "name" && key !== "exact" && key !== "level")
  if (kept.length > 0)
    return refuse(`The locator at ${where} asks for \`${kept[0]}\`, which the new one could not keep.`)
  return edited(script, at, call.end, chain(style), chain({ quote: '"', padding: " " }))
}
