import type { Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/expectations.ts"
import { fieldsOf } from "../code/language/members.ts"
import { clickOn, fileAt, splitWebDriverKeys, submitForm, typeKeys } from "../code/page/actions.ts"
import { firstOf, frameOf, type Root, readOf, sequenceOf } from "../code/page/targets.ts"
import { elementReaders } from "../code/page/webDriver.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { concat, js, quoted, regexOf } from "../code/value/residual.ts"
import { api, each, Host, isRecord, lookUp, type Methods, record, refuse, type Value } from "../code/value/Value.ts"

const ways = "css xpath id name className tagName linkText partialLinkText"

/** `By.id("a")` is `{ id: "a" }`, which Selenium takes as well. */
export const by = (): Host =>
  api(
    "By",
    each(ways, (way) => (value: Value) => record({ [way]: value }))
  )

export const locate = ({ run }: Spec, locator: Value, root: Root): Target => {
  const [[way, value] = ["", undefined]] = isRecord(locator) ? fieldsOf(run, locator) : []
  const css = (...parts: Array<Value>) => ({ css: run.syntax(concat(...parts), "selector") })
  const link = (...parts: Array<Value>) => ({
    css: "a",
    hasText: run.pattern(regexOf(concat(...parts))),
    visible: true
  })
  const table: Record<string, () => Target> = {
    ...each("css tagName", () => () => css(value)),
    ...each("id name", () => () => css(`[${way}="`, value, '"]')),
    className: () => css(".", typeof value === "string" ? value.trim().replace(/\s+/g, ".") : value),
    linkText: () => link("^\\s*", quoted(value, true), "\\s*$"),
    partialLinkText: () => link(quoted(value, true)),
    xpath: () => ({ xpath: run.syntax(value, "selector") })
  }
  const own = lookUp(table, way)?.() ?? refuse(locator, "A locator")
  // A path from the root ignores the element that it is asked of, which Playwright's does not.
  return own.xpath?.startsWith("/") && root.within ? { ...own, frame: frameOf(root.within) } : { ...own, ...root }
}

export const listOfElements = (spec: Spec, target: Target): Host => {
  const sequence = sequenceOf(spec.run, target, (it) => elementOf(spec, it))
  return new Host("a list of elements", { list: () => sequence })
}

export const finders = (spec: Spec, root: () => Root): Methods => ({
  findElement: (locator) => {
    const target = firstOf(locate(spec, locator, root()))
    expectPage(spec.run, { target, attached: true })
    return elementOf(spec, target)
  },
  findElements: (locator) => listOfElements(spec, locate(spec, locator, root()))
})

export const elementOf = (spec: Spec, target: Target): Host => {
  const { run, files } = spec
  /** An action waits for its element anyway. */
  const acting = (methods: Methods): Methods =>
    each(Object.keys(methods).join(" "), (name) => (...args: Array<Value>) => {
      const last = run.steps.at(-1)
      if (last?.action === "expect" && last.target === target && last.attached && last.timeoutMs === undefined)
        run.retract(last)
      return methods[name]?.(...args)
    })
  const readers = elementReaders(run, target)
  return api(
    "element",
    {
      ...readers,
      ...finders(spec, () => ({ within: target })),
      ...acting({
        click: () => clickOn(run, { action: "click", target }),
        clear: () => void run.emit({ action: "fill", target, value: "" }),
        submit: () => submitForm(run, target),
        getText: readers.getText,
        sendKeys: (...keys) => {
          const text = concat(...keys)
          const isFile = typeof text === "string" && text.startsWith(files.root)
          return isFile
            ? void run.emit({ action: "upload", target, files: [fileAt(run, files, text)] })
            : typeKeys(run, target, text, splitWebDriverKeys)
        }
      }),
      // Selenium prefers the property, and gives a flag as "true" or null.
      getAttribute: (name) =>
        readOf(
          run,
          target,
          js`((own) => typeof own === "boolean" ? (own ? "true" : null) : typeof own === "string" || typeof own === "number" ? String(own) : element.getAttribute(${name}))(element[${name}])`,
          undefined,
          "attribute"
        ),
      getDomAttribute: (name) => readOf(run, target, js`element.getAttribute(${name})`, undefined, "attribute"),
      getCssValue: (name) =>
        readOf(
          run,
          target,
          js`getComputedStyle(element).getPropertyValue(${name}).replace(/^rgb\((.*)\)$/, "rgba($1, 1)")`,
          "string",
          "style"
        ),
      getRect: () =>
        readOf(
          run,
          target,
          "(({ x, y, width, height }) => ({ x: x + scrollX, y: y + scrollY, width, height }))(element.getBoundingClientRect())",
          undefined,
          "box"
        )
    },
    { target }
  )
}
