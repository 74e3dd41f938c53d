import type { Run } from "../Run.ts"
import type { Slot } from "../value/Journal.ts"
import { absent, variable } from "../value/residual.ts"
import { Dynamic, Unknown, unsupported, type Value } from "../value/Value.ts"
import { assign, type Completion, choose, conditionOf, explore, holdable, truth, typeOf, undecided } from "./control.ts"

/** A loop that the running test makes: `times` over, or while `test` is true. */
export const loop = (
  run: Run,
  { times, test }: { readonly times?: Value; readonly test?: () => Value },
  body: (index: Dynamic) => Completion
): Completion => {
  if (run.isDeclaring) unsupported("A loop runs over values that are known only when the test runs")
  const [index, goesOn, hasLeft] = [run.fresh("index"), run.fresh("goesOn"), run.fresh("hasLeft")]
  // What a pass changes lives in variables, and each trial may find more of it.
  const carried = new Map<Slot, Dynamic | Unknown>()
  const variables = () =>
    [...carried].flatMap(([slot, it]): Array<[string, Value]> => {
      if (!(it instanceof Dynamic)) return []
      return [[`${it.facts.path}`, slot.value === absent ? undefined : slot.value]]
    })
  const check = () => {
    const holds = test ? truth(run, test()) : true
    return holds instanceof Unknown ? undecided(run, holds) : holds
  }
  for (;;) {
    let exit: Completion
    const pass = explore(run, () => {
      for (const [slot, value] of carried) run.journal.write(slot, value)
      exit = body(variable(index, { type: "number" }))
      const next = choose(run, exit?.when ?? false, () => false, check)
      assign(run, [...variables(), [goesOn, next], [hasLeft, exit?.when ?? false]])
      return undefined
    })
    const added = [...pass.changes].filter(([slot]) => !carried.has(slot))
    for (const [slot, { value }] of added) {
      const isHeld = holdable(value) && (slot.value === absent || holdable(slot.value))
      const type = typeOf(value) === typeOf(slot.value) ? typeOf(value) : undefined
      carried.set(slot, isHeld ? variable(run.fresh(), { type }) : new Unknown("A value changes in a loop"))
    }
    if (added.length > 0) continue
    const first = check()
    assign(run, [...variables(), [goesOn, first], [hasLeft, false]])
    run.emit({
      action: "repeat",
      times: times === undefined ? undefined : typeof times === "number" ? times : run.text(times),
      as: index,
      while: test || exit ? conditionOf(run, variable(goesOn)) : undefined,
      steps: pass.steps
    })
    for (const [slot, value] of carried) run.journal.write(slot, value)
    return exit && { ...exit, when: variable(hasLeft, { type: "boolean" }) }
  }
}
