import type { CallExpression, Node } from "oxc-parser"
import { constantFinder, propertyOf } from "../source/constantFinder.ts"
import { takesSelectorAndValue } from "../source/locators/spelling.ts"
import { descendants, keyOf, parseScript, textOf } from "../source/scriptTree.ts"
import { lineFinder } from "./lineFinder.ts"
import type { Selector } from "./lostSelectors.ts"
import { computed, readLocator, readRoute, type Wanted, wanted, wantedPattern } from "./readLocator.ts"

export type { Selector }

const takesLocator = /^(locator|frameLocator|waitForSelector|\$\$?(eval)?|dragAndDrop)$/
// On a page these take a selector first.
const actsOnLocator =
  /^(click|dblclick|tap|hover|focus|check|uncheck|is(Visible|Hidden|Enabled|Disabled|Checked|Editable)|textContent|inner(Text|HTML)|inputValue)$/

/** What a spec, fixture or page object looks for on a page. Throws when the text cannot be parsed. */
export const usedSelectors = (path: string, text: string): Selector[] => {
  const nodes = descendants(parseScript(path, text))
  const lineOf = lineFinder(text)
  const resolve = constantFinder(nodes)
  const stringOf = (node: Node, depth = 0): string =>
    textOf(resolve(node), (part) => (depth < 4 && resolve(part) !== part ? stringOf(part, depth + 1) : computed))

  const readValue = (kind: Selector["kind"], written: Node | undefined, match: Selector["match"]): Wanted[] => {
    if (!written) return []
    const node = resolve(written)
    if (node.type === "Literal" && "regex" in node) return wantedPattern(kind, node.regex.pattern, node.regex.flags)
    if (node.type === "NewExpression" && node.callee.type === "Identifier" && node.callee.name === "RegExp") {
      const [pattern = computed, flags] = node.arguments.map((argument) => stringOf(argument))
      return wantedPattern(kind, pattern, flags)
    }
    if (kind !== "route") return wanted(kind, stringOf(node), match)
    // A function such as `url("/a")` puts the base URL before a path.
    return readRoute(
      stringOf(node.type === "CallExpression" && node.arguments.length === 1 ? (node.arguments[0] ?? node) : node)
    )
  }

  const readCall = ({ callee, arguments: [first, second] }: CallExpression): Wanted[] => {
    const method = keyOf(callee) ?? ""
    if (!first || callee.type !== "MemberExpression") return []
    const options = resolve(method === "filter" ? first : (second ?? first))
    const exact = propertyOf(options, "exact")
    const match = exact?.type === "Literal" && exact.value === true ? "exact" : "substring"
    const hasText = readValue("text", propertyOf(options, "hasText"), "substring")
    if (method === "filter") return hasText
    if (method === "getByTestId") return readValue("test-id", first, "exact")
    if (method === "getByText") return readValue("text", first, match)
    if (method === "getByRole") return readValue("text", propertyOf(options, "name"), match)
    if (/^getBy(Label|Placeholder|AltText|Title)$/.test(method)) return readValue("label", first, match)
    const receiver = callee.object.type === "Identifier" ? callee.object.name : (keyOf(callee.object) ?? "")
    const isRequest = /^(get|post|put|patch|delete|head|fetch)$/.test(method) && /request|api/i.test(receiver)
    if (isRequest || /^(goto|waitForURL|toHaveURL|waitForRequest|waitForResponse)$/.test(method))
      return readValue("route", first, "exact")
    const hasValue = takesSelectorAndValue.test(method) && second !== undefined && /page|frame|popup/i.test(receiver)
    return takesLocator.test(method) || actsOnLocator.test(method) || hasValue
      ? [...readLocator(stringOf(first)), ...hasText]
      : []
  }

  return nodes
    .flatMap((node) =>
      node.type === "CallExpression" ? readCall(node).map((found) => ({ ...found, line: lineOf(node.callee.end) })) : []
    )
    .sort((a, b) => a.line - b.line)
}
