import type { Step, Target } from "@vera/core/steps"
import type { Loss } from "../Conversion.ts"
import { variableName } from "../rules/literal.ts"
import { actions, type Call, checks, Unconvertible } from "./commands.ts"
import { template, toScript, toTarget } from "./locators.ts"

export interface Command {
  readonly name: string
  readonly target: string
  readonly value: string
  readonly comment: string
  /** The variable for the window that it opens. */
  readonly opens: string | undefined
  readonly source: () => string
}

export interface Project {
  readonly url: (target: string) => string
  /** The group that stands for the test of this name. */
  readonly groupOf: (name: string) => string | undefined
  readonly note: (loss: Loss) => void
}

const dialogAnswer = /^(accept|dismiss)(Alert|Confirmation|Prompt)$|^answerPrompt$|^webdriver(Choose|Answer)/
const dialogPlan = /^(choose(Ok|Cancel)|answer)OnNext/
const withoutEffect = /^(\/\/|(echo|debugger|setSpeed|)$)/
const maxNesting = 20

/** A test's commands as steps. It follows the frame and the windows that Selenium would be in. */
export const convertCommands = (commands: ReadonlyArray<Command>, project: Project): Array<Step> => {
  let next = 0
  let frames: Array<Target> = []
  const windows: Array<Set<string>> = [new Set()]
  let current = windows[0]

  const selectFrame = ({ target, element }: Call) => {
    const index = /^index=(\d+)$/.exec(target)?.[1]
    if (target === "relative=top") frames = []
    else if (target === "relative=parent") frames.pop()
    else frames.push(index ? { css: "iframe, frame", nth: Number(index), frame: frames.at(-1) } : element())
    return []
  }
  const selectWindow = ({ target }: Call): Array<Step> => {
    frames = []
    if (target.startsWith("title=")) return [{ action: "switchTab", title: template(target.slice(6)) }]
    const name = /\$\{(.+)\}/.exec(target)?.[1] ?? ""
    current = windows.find((it) => it.has(name))
    if (!current) throw new Unconvertible("it names a window that no command before it opened")
    return [{ action: "switchTab", index: windows.indexOf(current) }]
  }
  const stateful: typeof actions = {
    selectFrame,
    selectWindow,
    storeWindowHandle: ({ target, value }) => {
      current?.add(target || value)
      return []
    },
    close: () => {
      if (current) windows.splice(windows.indexOf(current), 1)
      return windows.length > 0 ? { action: "closeTab" } : []
    },
    run: ({ target }) => {
      const group = project.groupOf(target)
      if (!group) throw new Unconvertible("there is no such test, or it runs itself")
      return { action: "use", group }
    }
  }

  const simple = (command: Command): ReadonlyArray<Step> => {
    const call: Call = {
      ...command,
      url: project.url,
      element: (locator = command.target, isAll = false) => {
        const target = toTarget(locator, frames.at(-1), isAll)
        if (!target) throw new Unconvertible("its kind of locator is not known")
        return target
      }
    }
    const name = command.name.replace(/AndWait$/, "")
    if (name === "open") frames = []
    const act = [stateful, actions].find((table) => Object.hasOwn(table, name))?.[name]
    const [, verb, subject = ""] = /^(assert|verify|waitFor)(.*)/.exec(name) ?? []
    const check = verb && Object.hasOwn(checks, subject.replace("Not", "")) && checks[subject.replace("Not", "")]
    if (act) {
      const frame = frames.at(-1)
      // A script runs in the frame of its element.
      const inFrame = (step: Step) =>
        step.action === "script" && frame ? { target: { css: ":root", frame }, ...step } : step
      return [act(call)].flat().map(inFrame)
    }
    if (!check) throw new Unconvertible("Vera does not know it. It may belong to a plugin")
    const holds = !subject.includes("Not")
    const timeoutMs =
      verb === "waitFor" ? (subject.startsWith("Element") && Number(command.value)) || 30_000 : undefined
    const expectation = check(call, (matcher) => (holds ? matcher : { not: matcher }), holds)
    return [{ action: "expect", ...expectation, timeoutMs, soft: verb === "verify" || undefined }]
  }

  const stuck = ({ name, source }: Command, why: string): Step => ({
    action: "unconverted",
    source: source(),
    reason: `The command "${name}" was not converted: ${why}`
  })
  const evaluate = (expression: string, as = "condition"): Step => ({ ...toScript(`return (${expression})`), as })
  const condition = { variable: { condition: { truthy: true } } }
  const loop = (test: string, body: ReadonlyArray<Step>): Array<Step> => [
    evaluate(test),
    { action: "repeat", while: condition, steps: [...body, evaluate(test)] }
  ]

  const control = (command: Command, depth: number): Array<Step> => {
    const { name, target, value } = command
    const counter = `round${next}`
    const { steps, end } = block(depth + 1)
    const isClosed = name === "do" ? end?.name === "repeatIf" : end?.name === "end"
    if (/^(if|elseIf)$/.test(name) && end && end.name !== "repeatIf") {
      const otherwise = isClosed ? undefined : control(end, depth + 1)
      return [evaluate(target), { action: "if", condition, steps, else: otherwise }]
    }
    if (!end || !isClosed) return [stuck(command, "it has no end"), ...steps]
    if (name === "else") return steps
    if (name === "do") return [...steps, ...loop(end.target, steps)]
    if (name === "while") return loop(target, steps)
    if (name === "times")
      return [{ action: "repeat", times: /^\d+$/.test(target) ? Number(target) : template(target), steps }]
    const item = evaluate(`\${${target}}[\${${counter}}]`, variableName(value))
    return [{ action: "repeat", times: `{{${variableName(target)}.length}}`, as: counter, steps: [item, ...steps] }]
  }

  const block = (depth: number): { steps: Array<Step>; end?: Command } => {
    const steps: Array<Step> = []
    for (let command = commands[next++]; command; command = commands[next++]) {
      const { name, target, comment, opens } = command
      if (/^(end|else|elseIf|repeatIf)$/.test(name)) {
        if (depth > 0) return { steps, end: command }
        steps.push(stuck(command, "nothing before it opens a block"))
      } else if (/^(if|while|do|times|forEach)$/.test(name))
        steps.push(...(depth < maxNesting ? control(command, depth) : [stuck(command, "it is nested too deeply")]))
      else if (withoutEffect.test(name)) {
        if (name)
          project.note({ source: command.source(), reason: `"${name}" checks and changes nothing`, kind: "noise" })
      } else if (dialogAnswer.test(name) || dialogPlan.test(name)) {
        // Selenium answers a dialog once it is open, and Vera must be told before.
        const text = /answer/i.test(name) ? template(target) : undefined
        const opener = dialogPlan.test(name)
          ? steps.length
          : Math.max(
              0,
              steps.findLastIndex((it) => it.action !== "expect")
            )
        const isPlanned = steps[opener - 1]?.action === "dialog"
        steps.splice(isPlanned ? opener - 1 : opener, Number(isPlanned), {
          action: "dialog",
          accept: !/dismiss|Cancel/.test(name),
          text
        })
      } else
        try {
          steps.push(
            ...simple(command).map((step, index) => (comment && index === 0 ? { ...step, note: comment } : step))
          )
          if (opens) windows.push(new Set([opens]))
        } catch (error) {
          if (!(error instanceof Unconvertible)) throw error
          steps.push(stuck(command, error.message))
        }
    }
    return { steps }
  }
  return block(0).steps
}
