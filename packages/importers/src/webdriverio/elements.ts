import type { Expectation, Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/expectations.ts"
import { invoke } from "../code/language/calls.ts"
import { stateOf } from "../code/language/control.ts"
import { fixedNumber, member, optionsOf } from "../code/language/members.ts"
import { clickOn, executeScript, fileAt, perform, splitWebDriverKeys, typeKeys } from "../code/page/actions.ts"
import { targetOf } from "../code/page/Browser.ts"
import { countOf, firstOf, matching, nthOf, type Root, readOf, sequenceOf } from "../code/page/targets.ts"
import { along } from "../code/page/traversal.ts"
import { elementReaders, waitUntil } from "../code/page/webDriver.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { concat, js, quoted, regexOf } from "../code/value/residual.ts"
import { api, Dynamic, each, Host, type Methods, unsupported, type Value } from "../code/value/Value.ts"

/** WebdriverIO's selectors: CSS, XPath, `aria/Name`, and `tag=text` or `tag*=text`, which is a link without a tag. */
const selectorOf = ({ run }: Spec, selector: Value, root: Root): Target => {
  if (selector instanceof Host) return targetOf(selector)
  const whole = concat(selector)
  const [head = "", ...tail] = typeof whole === "string" ? [whole] : (whole.facts.parts ?? [whole])
  const start = typeof head === "string" ? head : ""
  if (/^(\(|\.{0,2}\/|\*\/|\.\.$)/.test(start)) return { xpath: run.syntax(whole, "selector"), ...root }
  if (/^(~|android=|ios=|-ios|id=|react=)/.test(start)) unsupported("A selector is for a mobile app or for React")
  if (start.startsWith("aria/")) {
    const name = run.pattern(concat(start.slice(5), ...tail))
    const others = (["label", "placeholder", "altText", "title"] as const).reduce<Target | undefined>(
      (or, way) => ({ [way]: name, exact: true, ...root, or }),
      undefined
    )
    return { text: name, exact: true, ...root, or: others }
  }
  const [, css, ignoresCase, part, text] = /^([\w-]*(?:[.#][\w-]+|\[[^\]]*\])?)(\.)?(\*)?=(.*)$/s.exec(start) ?? []
  if (text === undefined)
    return {
      css: run.syntax(
        concat(start.replace(/^>>>|^<([\w-]+)\s*\/?>$/, "$1"), ...(start === head ? tail : [head, ...tail])),
        "selector"
      ),
      ...root
    }
  const wanted = quoted(concat(text, ...tail), true)
  const hasText = run.pattern(regexOf(part ? wanted : concat("^\\s*", wanted, "\\s*$"), ignoresCase ? "i" : ""))
  return { css: css || "a", hasText, hasNot: { css: css || "a", hasText }, ...root }
}

export const finders = (spec: Spec, root: () => Root): Methods => ({
  ...each("$ shadow$", () => (selector: Value) => elementOf(spec, firstOf(selectorOf(spec, selector, root())))),
  ...each("$$ shadow$$", () => (selector: Value) => elementsOf(spec, selectorOf(spec, selector, root())))
})

export const listName = "elements"

/** Once awaited, a list keeps the length that it had. */
const elementsOf = (spec: Spec, target: Target, length?: Value): Host => {
  const { run } = spec
  const self: Host = api(
    listName,
    { getElements: () => self },
    {
      target,
      list: () => (length === undefined ? lazy : sequenceOf(run, target, (it) => elementOf(spec, it), length)),
      awaited: length === undefined ? () => elementsOf(spec, target, countOf(run, target)) : undefined
    }
  )
  const lazy = {
    get length() {
      return countOf(run, target)
    },
    at: (index: Value) => elementOf(spec, nthOf(run, target, index))
  }
  return self
}

const elementOf = (spec: Spec, target: Target): Host => {
  const { run, files } = spec
  const click = (times?: number) => (options: Value) => {
    const button = optionsOf(run, options, "button").get("button")
    clickOn(run, {
      action: "click",
      target,
      count: times,
      button: button === "right" || button === 2 ? "right" : button === "middle" || button === 1 ? "middle" : undefined
    })
  }
  const addValue = (value: Value) => {
    if (value instanceof Host && value.cells.has("%upload"))
      return void run.emit({ action: "upload", target, files: [fileAt(run, files, member(run, value, "%upload"))] })
    return typeKeys(run, target, concat(...[value].flat()), splitWebDriverKeys)
  }
  const waitFor = (holds: (is: boolean) => Expectation) => (options: Value) => {
    const { timeoutMs, flag } = optionsOf(run, typeof options === "number" ? undefined : options, "reverse")
    return (
      expectPage(run, { target, ...holds(!flag("reverse")) }, typeof options === "number" ? options : timeoutMs) ?? true
    )
  }
  const box = (keys: string) => (key: Value) => {
    const all = readOf(run, target, `((box) => ({ ${keys} }))(element.getBoundingClientRect())`, undefined, "box")
    return key === undefined ? all : member(run, all, key)
  }
  const select = (value: string | { label: string } | { value: string } | { index: number }) =>
    void run.emit({ action: "select", target, value })
  const clickable = matching(target, ":visible:not(:disabled)")
  const self: Host = api(
    "element",
    {
      ...finders(spec, () => ({ within: target })),
      ...elementReaders(run, target),
      click: click(),
      doubleClick: click(2),
      addValue,
      setValue: (value) => {
        const isPlain =
          value instanceof Dynamic ||
          typeof value === "number" ||
          (typeof value === "string" && splitWebDriverKeys(value).length === 1)
        if (!(value instanceof Host)) run.emit({ action: "fill", target, value: isPlain ? run.text(value) : "" })
        return isPlain ? undefined : addValue(value)
      },
      clearValue: () => void run.emit({ action: "fill", target, value: "" }),
      moveTo: (options) => optionsOf(run, options, "") && void run.emit({ action: "hover", target }),
      scrollIntoView: () => perform(run, "element.scrollIntoView()", target),
      dragAndDrop: (to) => void run.emit({ action: "drag", target, to: targetOf(to) }),
      selectByVisibleText: (text) => select({ label: run.text(text) }),
      selectByIndex: (index) => select({ index: fixedNumber(run, index) }),
      selectByAttribute: (name, value) =>
        name === "value"
          ? select({ value: run.text(value) })
          : unsupported("An option is chosen by an attribute other than its value"),
      getValue: () => readOf(run, target, "element.value", "string", "value"),
      getAttribute: (name) => readOf(run, target, js`element.getAttribute(${name})`, undefined, "attribute"),
      getHTML: (options) =>
        readOf(
          run,
          target,
          options === false || optionsOf(run, options, "includeSelectorTag").flag("includeSelectorTag") === false
            ? "element.innerHTML"
            : "element.outerHTML",
          "string"
        ),
      getSize: box("width: box.width, height: box.height"),
      getLocation: box("x: box.x + scrollX, y: box.y + scrollY"),
      isExisting: () => stateOf(run, { target, attached: true }),
      isClickable: () => stateOf(run, { target: clickable, attached: true }),
      isFocused: () => stateOf(run, { target, focused: true }),
      isDisplayedInViewport: () => stateOf(run, { target, inViewport: true }),
      waitForDisplayed: waitFor((visible) => ({ visible })),
      waitForExist: waitFor((attached) => ({ attached })),
      waitForEnabled: waitFor((enabled) => ({ enabled })),
      waitForClickable: waitFor((attached) => ({ target: clickable, attached })),
      waitUntil: (work, options) =>
        waitUntil(run, invoke(run, work, "bind", [self]), [], optionsOf(run, options, "").timeoutMs),
      execute: (work, ...args) => executeScript(run, work, [self, ...args], undefined),
      parentElement: () => elementOf(spec, along(target, "parent").target),
      nextElement: () => elementOf(spec, along(target, "next").target),
      previousElement: () => elementOf(spec, along(target, "previous").target),
      saveScreenshot: () => void run.emit({ action: "screenshot", target }),
      getElement: () => self
    },
    { target }
  )
  return self
}
