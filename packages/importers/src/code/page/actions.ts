import { basename, resolve } from "node:path"
import { escapeTemplate, type FileSource, type StepOf, type Target } from "@vera/core/steps"
import { fixedNumber, fixedText, member, option } from "../language/members.ts"
import type { SourceFiles } from "../language/SourceFiles.ts"
import type { Run } from "../Run.ts"
import type { Spec } from "../suite/Framework.ts"
import { codeOf, concat, dataOf, js } from "../value/residual.ts"
import { Dynamic, Host, type Remote, unsupported, type Value } from "../value/Value.ts"
import { pageCode } from "./pageCode.ts"

const uploadLimit = 1024 * 1024

/** A file of the suite, in full, since a test on the server has no folder. */
export const fileAt = (run: Run, files: SourceFiles, path: Value, ...folders: Array<string>): FileSource => {
  const paths = [...folders, files.root].map((it) => resolve(it, fixedText(run, dataOf(path), "A file's path")))
  const found = paths.find((it) => files.locate(it)) ?? `${paths[0]}`
  if (run.written.has(found)) unsupported("A file is uploaded that the suite itself writes")
  const bytes = files.bytes(found)
  if (bytes.length > uploadLimit) unsupported(`${basename(found)} is larger than 1 MB`)
  return { name: escapeTemplate(basename(found)), base64: bytes.toString("base64") }
}

export const fileOf = (run: Run, name: Value, type: Value, content: Value): FileSource => {
  const encoding = content instanceof Host && content.cells.has("%base64") ? "base64" : "text"
  return {
    name: run.text(name, "A file's name"),
    contentType: type === undefined ? undefined : run.text(type),
    [encoding]: run.text(content instanceof Host ? member(run, content, `%${encoding}`) : content, "A file's content")
  }
}

export const coordinate = (run: Run, value: Value): number | string =>
  value instanceof Dynamic ? run.text(value) : fixedNumber(run, value, "A position")

export const pointOf = (run: Run, point: Value): { x: number; y: number } | undefined =>
  point === undefined
    ? undefined
    : {
        x: fixedNumber(run, option(run, point, "x"), "A position"),
        y: fixedNumber(run, option(run, point, "y"), "A position")
      }

export const resize = (run: Run, width: Value, height: Value): undefined =>
  void run.emit({ action: "viewport", width: fixedNumber(run, width), height: fixedNumber(run, height) })

/** Does something in the page whose result is not wanted. */
export const perform = (run: Run, code: string, target?: Target, all?: boolean): undefined =>
  void run.emit(run.script({ code, target, all }, true))

/** Calls one of the suite's functions in the page. An element among its arguments becomes the script's target. */
export const callInPage = (run: Run, code: string, args: Array<Value>, root?: Target): Remote => {
  const [target = root, ...others] = new Set(args.flatMap((it) => (it instanceof Host && it.does.target) || []))
  if (others.length > 0) unsupported("A script is given more than one element")
  const written = args.map((it) => (it instanceof Host && it.does.target ? "element" : pageCode(run, it)))
  return { code: `${code}(${written.join(", ")})`, target }
}

/** WebDriver's scripts: a function, or the body of one. */
export const executeScript = (
  run: Run,
  script: Value,
  args: Array<Value>,
  root: Target | undefined,
  isAsync = false
): Dynamic => {
  const source = dataOf(script)
  const code =
    typeof source === "string"
      ? `(function () {\n${source.replaceAll("\0", "\\0")}\n})`
      : source instanceof Dynamic
        ? js`new Function(${source})`
        : pageCode(run, source)
  const waiting = `((...given) => new Promise((done) => ${code}(...given, done)))`
  return run.evaluate(callInPage(run, isAsync ? waiting : code, args, root))
}

/** The keys that WebDriver writes as characters of the private use area, from U+E003 on. */
const webDriverKeys =
  "Backspace Tab - Enter Enter Shift Control Alt Pause Escape Space PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete".split(
    " "
  )
const keyAt = (character: string) => (character === "\ue03d" ? "Meta" : webDriverKeys[character.charCodeAt(0) - 0xe003])
const isModifier = (key: string): boolean => /^(Shift|Control|Alt|Meta|ControlOrMeta)$/.test(key)

/** WebDriver's character for a key, by a name such as `ArrowLeft` or `BACK_SPACE`. */
export const webDriverKey = (name: string): string | undefined => {
  const plain = name
    .replaceAll("_", "")
    .toLowerCase()
    .replace(/^(?=(left|right|up|down)$)/, "arrow")
  if (/^(meta|command)$/.test(plain)) return "\ue03d"
  if (plain === "null") return "\ue000"
  const index = webDriverKeys.findIndex(
    (key) => key.toLowerCase() === ({ ctrl: "control", return: "enter" }[plain] ?? plain)
  )
  return index < 0 ? undefined : String.fromCharCode(0xe003 + index)
}

/** Types text among which keys are named. `split` gives texts at even places and keys at odd ones. */
export const typeKeys = (
  run: Run,
  target: Target | undefined,
  text: Value,
  split: (text: string) => Array<string>,
  options: { readonly timeoutMs?: number | undefined; readonly delayMs?: number | undefined } = {}
): undefined => {
  const whole = concat(text)
  const held: Array<string> = []
  let pending: Array<Value> = []
  let field = target
  let isFirst = true
  const flush = () => {
    const typed = concat(...pending)
    pending = []
    if (typed === "") return
    if (held.some((key) => key !== "Shift"))
      for (const key of fixedText(run, typed, "A shortcut"))
        run.emit({ action: "press", target: field, key: [...held, key].join("+") })
    else
      run.emit({
        action: "type",
        target: field,
        text: run.text(typed),
        append: (field && isFirst) || undefined,
        ...options
      })
    isFirst = false
  }
  for (const part of typeof whole === "string" ? [whole] : (whole.facts.parts ?? [whole]))
    for (const [index, piece] of (typeof part === "string" ? split(part) : [part]).entries()) {
      if (index % 2 === 0 || typeof piece !== "string") {
        pending.push(piece)
        continue
      }
      flush()
      if (piece === "") held.length = 0
      else if (isModifier(piece)) held.push(piece)
      else {
        // A key acts at the caret, which an empty text puts at the end.
        if (field && isFirst && /^(Backspace|Arrow(Left|Right)|Space)$/.test(piece))
          run.emit({ action: "type", target: field, text: "", append: true })
        run.emit({ action: "press", target: field, key: [...held, piece].join("+"), timeoutMs: options.timeoutMs })
        isFirst = false
        if (piece === "Tab" || piece === "Enter") field = undefined
      }
    }
  flush()
  if (field && isFirst) run.emit({ action: "focus", target: field })
  return undefined
}

export const splitWebDriverKeys = (text: string): Array<string> =>
  text.split(/([\ue000-\ue05d\n])/).map((piece, index) => {
    if (index % 2 === 0) return piece
    const key = piece === "\ue000" ? "" : piece === "\n" ? "Enter" : keyAt(piece)
    return key === undefined || key === "-" ? unsupported(`The key ${codeOf(piece)} has no counterpart in steps`) : key
  })

/** WebDriver answers a dialog once it is open, and steps must be told before the action that opens it. */
export const answerOpenDialog = (run: Run, accept: boolean, text?: Value): undefined => {
  const step = { action: "dialog", accept, text: text === undefined ? undefined : run.text(text) } as const
  const at = run.steps.findLastIndex(
    (it) => /^(click|press|goto|select|check|uncheck)$/.test(it.action) || (it.action === "script" && !run.pure.has(it))
  )
  if (at < 0) unsupported("A dialog is answered apart from the action that opens it")
  const isSecond = run.steps[at - 1]?.action === "dialog"
  run.steps.splice(at, 0, step)
  // Each dialog can be checked once.
  const isChecked = run.steps.slice(at).some((it) => it.action === "expect" && it.dialog !== undefined)
  if (isSecond || !isChecked) run.emit({ action: "expect", dialog: { exists: true } })
}

/** A place in the viewport that the page works out from the element's `box`. */
export const pointAt = (run: Run, target: Target, x: string, y: string): { x: string; y: string } => {
  run.emit({ action: "scroll", target })
  const point = run.evaluate(
    { target, code: `((box) => ({ x: box.left + ${x}, y: box.top + ${y} }))(element.getBoundingClientRect())` },
    {},
    "point"
  )
  return { x: run.text(member(run, point, "x")), y: run.text(member(run, point, "y")) }
}

/** A click on an option chooses it, as it does in WebDriver and TestCafe. */
export const clickOn = (run: Run, step: StepOf<"click">): undefined => {
  const names = (target: Target | undefined): boolean =>
    target !== undefined &&
    ((target.css ?? target.xpath) === undefined
      ? names(target.within)
      : /(^|[\s>/])option(\[[^\]]*\]|:[\w()-]+)*$/.test(target.css ?? target.xpath ?? ""))
  if (!names(step.target)) return void run.emit(step)
  return perform(
    run,
    'element.selected = true\nfor (const type of ["input", "change"]) element.closest("select").dispatchEvent(new Event(type, { bubbles: true }))',
    step.target
  )
}

export const submitForm = (run: Run, target: Target): undefined =>
  perform(run, '(element.form ?? element.closest("form")).requestSubmit()', target)

/** Percy compares pictures after the run, and never fails a test. */
export const percySnapshot = ({ run, note }: Spec, name: Value): undefined => {
  note("Percy's snapshot is kept as a screenshot, and is not compared")
  run.emit({ action: "screenshot", name: typeof name === "string" ? run.text(name) : undefined })
}
