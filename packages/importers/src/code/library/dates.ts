import type { Run } from "../Run.ts"
import { Cell } from "../value/Journal.ts"
import { codeOf, dataOf, js, variable } from "../value/residual.ts"
import { api, Dynamic, type Host, unsupported, type Value } from "../value/Value.ts"

const times = new WeakMap<object, Cell>()

/** A date is worked out in the page, so that an import does not depend on its own clock or time zone. */
const dateAt = (run: Run, time: Value, iso?: Dynamic): Host => {
  const cell = new Cell(time)
  const code = (name: string, args: Array<Value>) => `.${name}(${args.map(codeOf).join(", ")})`
  const date = api(
    "a date",
    {},
    {
      data: () => new Dynamic(js`new Date(${cell.value})`),
      get: (name) => {
        if (!(name in Date.prototype)) return undefined
        const call = (args: Array<Value>) => {
          if (name === "getTime" || name === "valueOf") return cell.value
          if (name === "toISOString" && iso && cell.value === time) return iso
          const type = name.startsWith("to") ? "string" : "number"
          const result = new Dynamic(js`new Date(${cell.value})` + code(name, args), { type })
          if (name.startsWith("set")) run.journal.write(cell, result)
          return result
        }
        return { value: api(`Date.${name}`, {}, { call }) }
      }
    }
  )
  times.set(date, cell)
  return date
}

export const dateType = (run: Run): Host => {
  const now = () => run.take("now.ms", "number", "now")
  const number = (code: string) => new Dynamic(code, { type: "number" })
  return api(
    "Date",
    {
      now,
      parse: (text) => number(js`Date.parse(${text})`),
      UTC: (...args) => number(js`Date.UTC(...${args})`)
    },
    {
      call: () => unsupported("Date() has no counterpart in steps"),
      construct: (args) => {
        const [first] = args
        const copied = typeof first === "object" && first && times.get(first)
        if (copied) return dateAt(run, copied.value)
        if (args.length > 0)
          return dateAt(run, number(`new Date(${args.map(dataOf).map(codeOf).join(", ")}).getTime()`))
        return dateAt(run, now(), variable(run.hold(run.take("now", "string", "now")), { type: "string" }))
      }
    }
  )
}
