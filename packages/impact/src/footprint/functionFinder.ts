import type { Positions } from "@vera/core"
import type { FunctionUnit, ModuleOutline, Span } from "../source/ModuleOutline.ts"

const contains = ([line, column, endLine, endColumn]: Span, atLine: number, atColumn: number) =>
  (atLine > line || (atLine === line && atColumn >= column)) &&
  (atLine < endLine || (atLine === endLine && atColumn < endColumn))

/** Finds the functions of a module that hold positions in its text. A component is not among them. */
export const functionFinder = ({ units }: ModuleOutline) => {
  const functions = units
    .filter((unit): unit is FunctionUnit => unit.kind === "function" && !unit.component)
    .sort((a, b) => a.span[0] - b.span[0] || a.span[1] - b.span[1])
  const parentOf = (unit: FunctionUnit) => {
    const parent = units[unit.parent]
    return parent?.kind === "function" && !parent.component ? parent : undefined
  }

  const innermost = (part: "span" | "body", line: number, column: number) => {
    let [low, high] = [0, functions.length]
    while (low < high) {
      const middle = (low + high) >> 1
      const [startLine = 0, startColumn = 0] = functions[middle]?.span ?? []
      if (startLine < line || (startLine === line && startColumn <= column)) low = middle + 1
      else high = middle
    }
    let unit = functions[low - 1]
    while (unit && !contains(unit[part], line, column)) unit = parentOf(unit)
    return unit
  }

  /** Adds to `found` each function whose `part` holds one of the positions, and the functions around it. */
  const collect = (positions: Positions, part: "span" | "body", found: Set<FunctionUnit>): Set<FunctionUnit> => {
    for (let index = 0; index < positions.length; index += 2) {
      let unit = innermost(part, positions[index] ?? 0, positions[index + 1] ?? 0)
      for (; unit && !found.has(unit); unit = parentOf(unit)) found.add(unit)
    }
    return found
  }

  /** The functions that have a position in their own body, outside the functions in it. */
  const owning = (positions: Positions): Set<FunctionUnit> => {
    const found = new Set<FunctionUnit>()
    for (let index = 0; index < positions.length; index += 2) {
      const [line = 0, column = 0] = [positions[index], positions[index + 1]]
      const unit = innermost("span", line, column)
      if (unit && contains(unit.body, line, column)) found.add(unit)
    }
    return found
  }

  return { functions, collect, owning }
}
