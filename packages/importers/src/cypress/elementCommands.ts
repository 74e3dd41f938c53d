import type { Target } from "@vera/core/steps"
import { expectPage } from "../code/assertion/expectations.ts"
import { branch, stateOf } from "../code/language/control.ts"
import { fieldsOf, member, milliseconds, optionsOf } from "../code/language/members.ts"
import { iterate } from "../code/language/statements.ts"
import { fileAt, fileOf, perform, pointAt, typeKeys } from "../code/page/actions.ts"
import { targetOf } from "../code/page/Browser.ts"
import { matching, nthOf, sequenceOf } from "../code/page/targets.ts"
import type { Run } from "../code/Run.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { codeOf, concat, js } from "../code/value/residual.ts"
import { each, Host, isRecord, lookUp, type Methods, record, unsupported, type Value } from "../code/value/Value.ts"

const keys: Record<string, string> = {
  ...{
    enter: "Enter",
    esc: "Escape",
    backspace: "Backspace",
    del: "Delete",
    insert: "Insert",
    home: "Home",
    end: "End"
  },
  ...{
    leftarrow: "ArrowLeft",
    rightarrow: "ArrowRight",
    uparrow: "ArrowUp",
    downarrow: "ArrowDown",
    pageup: "PageUp",
    pagedown: "PageDown"
  },
  ...{ selectall: "ControlOrMeta+a", movetostart: "Control+Home", movetoend: "Control+End", "{": "{" },
  ...{
    alt: "Alt",
    option: "Alt",
    ctrl: "Control",
    control: "Control",
    meta: "Meta",
    command: "Meta",
    cmd: "Meta",
    shift: "Shift"
  }
}

const splitKeys = (text: string) =>
  text
    .replaceAll("\n", "{enter}")
    .split(/\{(\{|[\w+ ]+)\}/)
    .map((piece, index) => {
      if (index % 2 === 0) return piece
      const named = (key: string, at: number) =>
        lookUp(keys, key.trim().toLowerCase()) ??
        (at > 0 && key.length === 1 ? key : unsupported("A key in braces is not one of Cypress's"))
      return piece.split("+").map(named).join("+")
    })

/** A place in an element's `box`, from a name such as `topLeft` or from two numbers. */
const placeIn = (args: Array<Value>): [string, string] | undefined => {
  const [first, second] = args
  if (first === undefined || isRecord(first)) return undefined
  if (typeof first !== "string" || !/^[a-z]+$/i.test(first)) return [codeOf(first), codeOf(second)]
  const along = (start: RegExp, end: RegExp, size: string) =>
    start.test(first) ? "1" : end.test(first) ? `${size} - 2` : `${size} / 2`
  return [along(/left/i, /right/i, "box.width"), along(/top/, /bottom/, "box.height")]
}

const actionOptions = "force scrollBehavior waitForAnimations animationDistanceThreshold"

export const scrollTo = (run: Run, target: Target | undefined, [first, second]: Array<Value>): undefined => {
  const named = typeof first === "string" && /^[a-z]+$/i.test(first) ? first : undefined
  const share = (start: RegExp, end: RegExp, isOwn: RegExp) =>
    start.test(named ?? "") ? "0%" : end.test(named ?? "") ? "100%" : isOwn.test(named ?? "") ? "50%" : "0%"
  const [x, y] = named
    ? [share(/left/i, /right/i, /./), share(/top/, /bottom/, /./)]
    : [first, isRecord(second) ? 0 : (second ?? 0)]
  const pixels = (value: Value, side: string) =>
    typeof value === "string" && value.endsWith("%")
      ? `(it.scroll${side} - it.client${side}) * ${Number.parseFloat(value) / 100}`
      : js`parseFloat(${value})`
  return perform(
    run,
    `const it = ${target ? "element" : "document.scrollingElement"}\nit.scrollTo(${pixels(x, "Width")}, ${pixels(y, "Height")})`,
    target
  )
}

/** The commands that act on elements. @param folder Where the paths of files start. */
export const elementCommands = ({ run, files }: Spec, target: Target, folder: string): Methods => {
  const optionsIn = (args: Array<Value>, known = "") => {
    const read = optionsOf(run, args.find(isRecord), `${actionOptions} ${known}`)
    return { ...read, fields: { force: read.flag("force"), timeoutMs: read.timeoutMs } }
  }
  const onEach = (all: Target, work: (one: Target) => unknown) => {
    if (all.nth !== undefined || /^#[\w-]+$/.test(all.css ?? "")) return void work(all)
    expectPage(run, { target: nthOf(run, all, 0), attached: true })
    return (
      iterate(
        run,
        sequenceOf(run, all, (it) => new Host("an element", { target: it })),
        (one) => void work(targetOf(one))
      ) && undefined
    )
  }
  const click =
    (button?: "right", count?: number) =>
    (...args: Array<Value>) => {
      const names = {
        altKey: "Alt",
        optionKey: "Alt",
        ctrlKey: "Control",
        controlKey: "Control",
        metaKey: "Meta",
        cmdKey: "Meta",
        commandKey: "Meta",
        shiftKey: "Shift"
      } as const
      const { flag, fields } = optionsIn(args, `multiple ${Object.keys(names).join(" ")}`)
      const held = Object.entries(names).flatMap(([name, key]) => (flag(name) ? [key] : []))
      const [x, y] = args
      const position = typeof x === "number" && typeof y === "number" ? { x, y } : undefined
      const place = position ? undefined : placeIn(args)
      const once = (one: Target) => {
        // A forced click reaches the element itself, whatever covers it.
        if (fields.force && !button && !count && held.length === 0 && !position && !place)
          return perform(
            run,
            'for (const type of ["pointerdown", "mousedown", "focus", "pointerup", "mouseup", "click"])\n  if (type === "focus") element.focus()\n  else element.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }))',
            one
          )
        if (!place || held.length > 0)
          return run.emit({
            action: "click",
            target: one,
            button,
            count,
            modifiers: held.length > 0 ? held : undefined,
            position: place ? unsupported("A click has both keys and a place") : position,
            ...fields
          })
        if (!fields.force) expectPage(run, { target: one, visible: true })
        return run.emit({ action: "mouse", do: "click", ...pointAt(run, one, ...place), button, count })
      }
      return flag("multiple") ? onEach(target, once) : void once(target)
    }
  const tick =
    (action: "check" | "uncheck") =>
    (...args: Array<Value>) => {
      const { fields } = optionsIn(args)
      const values = args.filter((it) => !isRecord(it)).flat()
      const css = concat(...values.flatMap((it, at) => [at > 0 ? ", " : "", '[value="', it, '"]']))
      const wanted = action === "check"
      const code = `for (const element of elements) if (element.checked !== ${wanted}) {\n  const { disabled } = element\n  element.disabled = false\n  element.click()\n  element.disabled = disabled\n}`
      const chosen = values.length > 0 ? matching(target, run.syntax(css, "selector")) : target
      if (!fields.force) return onEach(chosen, (one) => run.emit({ action, target: one, ...fields }))
      return expectPage(run, { target: nthOf(run, chosen, 0), attached: true }) ?? perform(run, code, chosen, true)
    }
  const upload = (given: Value, ...rest: Array<Value>) => {
    optionsIn(rest)
    const fileIn = (it: Value) => {
      const contents = isRecord(it) ? member(run, it, "contents") : undefined
      return contents instanceof Host
        ? fileOf(run, member(run, it, "fileName") ?? "file", member(run, it, "mimeType"), contents)
        : fileAt(run, files, contents ?? it, folder)
    }
    run.emit({ action: "upload", target, files: [given].flat().map(fileIn) })
  }
  return {
    click: click(),
    dblclick: click(undefined, 2),
    rightclick: click("right"),
    check: tick("check"),
    uncheck: tick("uncheck"),
    clear: (...args) => void run.emit({ action: "fill", target, value: "", ...optionsIn(args).fields }),
    type: (text, ...rest) => {
      const { get, fields, flag } = optionsIn(rest, "delay parseSpecialCharSequences")
      const typing = () => {
        // Cypress clicks a field that lacks the focus.
        const last = run.steps.at(-1)
        if (
          !fields.force &&
          !(
            last &&
            "target" in last &&
            /^(click|fill|type|press|focus)$/.test(last.action) &&
            JSON.stringify(last.target) === JSON.stringify(target)
          )
        )
          run.emit({ action: "click", target, timeoutMs: fields.timeoutMs })
        return typeKeys(run, target, text, flag("parseSpecialCharSequences") === false ? (it) => [it] : splitKeys, {
          timeoutMs: fields.timeoutMs,
          delayMs: milliseconds(run, get("delay"))
        })
      }
      if (typeof text !== "string" || !/^(\d{4}-(\d\d|W\d\d)(-\d\d)?T?)?(\d\d:\d\d[:.\d]*)?$/.test(text))
        return typing()
      expectPage(run, { target, attached: true })
      const isDate = stateOf(run, {
        target: matching(target, "[type^=date], [type=time], [type=month], [type=week]"),
        attached: true
      })
      return void branch(run, isDate, () => void run.emit({ action: "fill", target, value: text, ...fields }), typing)
    },
    select: (value, ...rest) => {
      const choice = (it: Value) => (typeof it === "number" ? { index: it } : run.text(it))
      run.emit({
        action: "select",
        target,
        value: Array.isArray(value) ? value.map(choice) : choice(value),
        ...optionsIn(rest).fields
      })
    },
    focus: () => void run.emit({ action: "focus", target }),
    blur: () => void run.emit({ action: "blur", target }),
    submit: () =>
      perform(
        run,
        'if (element.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true }))) element.submit()',
        target
      ),
    scrollIntoView: () => perform(run, "element.scrollIntoView()", target),
    scrollTo: (...args) => scrollTo(run, target, args),
    trigger: (name, ...rest) => {
      const [x, y] = placeIn(rest) ?? ["box.width / 2", "box.height / 2"]
      const init = fieldsOf(run, rest.find(isRecord)).filter(
        ([key]) => !`${actionOptions} log timeout eventConstructor bubbles cancelable`.split(" ").includes(key)
      )
      const place = `const box = element.getBoundingClientRect()\nconst [clientX, clientY] = [box.left + ${x}, box.top + ${y}]\n`
      const event = js`new Event(${name}, { bubbles: true, cancelable: true })`
      perform(
        run,
        `${place}element.dispatchEvent(Object.assign(${event}, { clientX, clientY, pageX: clientX + scrollX, pageY: clientY + scrollY }, ${codeOf(record(Object.fromEntries(init)))}))`,
        target
      )
    },
    selectFile: upload,
    realClick: click(),
    ...each("realHover", () => () => void run.emit({ action: "hover", target })),
    screenshot: () => void run.emit({ action: "screenshot", target })
  }
}
