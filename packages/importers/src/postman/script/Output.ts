import type { Matcher } from "@vera/core/steps"
import { StepWriter } from "../../code/StepWriter.ts"
import { fields } from "../../source/loose.ts"
import { present, type Truth } from "./conditions.ts"
import { Condition, type Later, lose, pathIn, toJson, variable } from "./Value.ts"

const passesWhenAbsent = (matcher: Matcher) => {
  const { not, exists, truthy } = fields(matcher)
  return exists === false || truthy === false || (not !== undefined && !exists)
}

/** A script throws when it searches or measures nothing, even to find something absent. */
const needsValue = (matcher: Matcher) =>
  ["contains", "length", "all", "gt", "gte", "lt", "lte"].some((key) => fields(fields(matcher).not)[key] !== undefined)

/** The steps that scripts come to. */
export class Output extends StepWriter {
  /** The name of the test that is being read. */
  title: string | undefined
  /** How many conditions that vary the code is under. */
  doubt = 0
  /** How many `try` blocks that swallow an error the code is in. */
  guards = 0
  /** By path, the test in which a response was read as JSON. */
  private parsed = new Map<string, string | undefined>()

  /** The value as a variable, which a step can check. */
  hold(value: unknown): Later {
    const path = pathIn(value)
    return path ? variable(path) : this.keep(value)
  }

  keep(value: unknown): Later {
    const name = this.fresh("value")
    this.steps.push({ action: "set", variables: { [name]: value === undefined ? {} : toJson(value) } })
    return variable(value === undefined ? `${name}.none` : name)
  }

  /** Postman reports a failed test and goes on. */
  assert(truth: Truth): void {
    const checks = truth instanceof Condition ? { ...truth.checks } : { [`${pathIn(this.keep(truth))}`]: true }
    for (const [path, matcher] of Object.entries(checks)) {
      // A script throws when it reads a part of nothing.
      const parent = /^(.+\.json\b.*|item_\d+\b.*)(\.[^.[\]"']+|\[[^[]*\])$/.exec(path)?.[1]
      if (needsValue(matcher)) checks[path] = { all: [present, matcher] }
      else if (parent && passesWhenAbsent(matcher)) checks[parent] ??= present
    }
    this.steps.push({ action: "expect", note: this.title, soft: true, variable: checks })
  }

  /** The JSON of a stored response. Reading it throws if the body is none, which fails the script. */
  json(response: string): Later {
    if (this.guards === 0) this.parsed.set(`${response}.json`, this.title)
    return variable(`${response}.json`)
  }

  /** Does some work, then asserts that the JSON it read is there, unless one of its own checks needs that. */
  checkingJson<A>(work: () => A): A {
    const [outer, from] = [this.parsed, this.steps.length]
    this.parsed = new Map()
    try {
      return work()
    } finally {
      const checked = this.steps.slice(from).flatMap((it) => Object.keys((it.action === "expect" && it.variable) || {}))
      for (const [path, note] of this.parsed)
        if (!checked.some((it) => it.startsWith(path)))
          this.steps.push({ action: "expect", note, soft: true, variable: { [path]: { exists: true } } })
      this.parsed = outer
    }
  }

  /** What some work asserts of an item, asserted of every item of a list. */
  forEach(list: unknown, work: (item: Later) => void): void {
    const path = pathIn(list) ?? lose("A loop runs over a computed value")
    const item = this.fresh("item")
    for (const step of this.capture(() => work(variable(item)))) {
      const checks = Object.entries((step.action === "expect" && step.variable) || {})
      const isOfItem = checks.length > 0 && checks.every(([key]) => key.startsWith(item))
      if (step.action === "unconverted") this.steps.push(step)
      else if (!isOfItem || JSON.stringify(step).includes(`{{${item}`))
        lose("A loop over a response does more than check each item")
      else {
        const each = Object.fromEntries(checks.map(([key, matcher]) => [`$${key.slice(item.length)}`, matcher]))
        this.steps.push({ action: "expect", note: step.note, soft: true, variable: { [path]: { each } } })
      }
    }
  }
}
