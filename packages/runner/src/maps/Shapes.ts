import type { Execution } from "@vera/core"
import type { FunctionShape } from "../channel/Message.ts"
import type { MappedScript } from "./MappedScript.ts"

/** The key of the script that a `ran` fact is about. */
export const scriptOf = (fact: string): string => fact.slice(0, fact.indexOf(" "))

/** The generated functions that have run, by their `ran` facts. */
export class Shapes {
  private readonly shapes = new Map<string, FunctionShape>()
  private readonly executions = new Map<string, ReadonlyArray<Execution>>()

  add(key: string, shapes: ReadonlyArray<FunctionShape>): void {
    for (const shape of shapes) this.shapes.set(`${key} ${shape[0]}-${shape[1]}`, shape)
  }

  /** What a fact stands for. The same fact gives the same objects. */
  executionsOf(fact: string, script: MappedScript): ReadonlyArray<Execution> {
    if (script.sources.length === 0) return []
    const executions = this.executions.get(fact) ?? script.executions(this.shapes.get(fact))
    this.executions.set(fact, executions)
    return executions
  }
}
