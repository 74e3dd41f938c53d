import type { Step } from "@vera/core/steps"
import { call } from "../language/calls.ts"
import { guarded } from "../language/expressions.ts"
import { Exhausted, Halt, limits, type Run } from "../Run.ts"
import { concat } from "../value/residual.ts"
import { Dynamic, Host, isPrimitive, sink, Unknown, type Value } from "../value/Value.ts"

export type HookKind = "beforeAll" | "beforeEach" | "afterEach" | "afterAll"

/** A file, a `describe` or a test. */
export interface Block {
  readonly parent: Block | undefined
  readonly title: string | undefined
  readonly source: string
  readonly place: Run["place"]
  skip: string | undefined
  isOnly: boolean
  readonly hooks: Array<{ readonly kind: HookKind; readonly work: Value }>
  /** The framework's own options, of which later ones count over earlier. */
  readonly settings: Array<readonly [string, Value]>
  /** What each of its tests has lost before it starts. */
  readonly losses: Array<Step>
  body?: Value
}

/** From the file down to a block. */
export const lineage = (block: Block): Array<Block> => [...(block.parent ? lineage(block.parent) : []), block]

export const settingOf = (block: Block, name: string): Value =>
  lineage(block)
    .flatMap((it) => it.settings)
    .findLast(([key]) => key === name)?.[1]

/** A test's hooks in the order in which they run. Each test runs `beforeAll` too, since it runs alone. */
export const hooksOf = (test: Block, when: "before" | "after"): Array<Value> => {
  const blocks = when === "before" ? lineage(test) : lineage(test).reverse()
  const kinds = when === "before" ? ["beforeAll", "beforeEach"] : ["afterEach", "afterAll"]
  return kinds.flatMap((kind) =>
    blocks.flatMap(({ hooks }) => hooks.filter((it) => it.kind === kind).map((it) => it.work))
  )
}

/** A title as far as it is known. */
export const titleOf = (run: Run, title: Value): string | undefined => {
  if (isPrimitive(title)) return title === undefined ? undefined : `${title}`
  if (title instanceof Host) return title.name
  const whole = title instanceof Dynamic ? concat(title) : undefined
  const parts = whole instanceof Dynamic ? whole.facts.parts : undefined
  return (
    parts?.map((it) => (typeof it === "string" ? it : (it.facts.assumed?.value ?? "…"))).join("") ??
    `Declared at ${run.source}`
  )
}

/** The tests that one spec file declares. */
export class Suite {
  readonly tests: Array<Block> = []
  current: Block

  constructor(private readonly run: Run) {
    this.current = this.open(undefined, undefined, undefined)
  }

  /** Makes the tests of the current block incomplete. */
  lose(reason: string, block = this.current): void {
    block.losses.push({ action: "unconverted", source: this.run.source, reason })
  }

  /** @param mode `skip`, `only` and the like. */
  open(parent: Block | undefined, title: Value, mode: string | undefined): Block {
    const { source, place, doubt } = this.run
    const skip = mode && mode !== "only" ? `Marked ${mode} in ${source}` : undefined
    const block: Block = {
      parent,
      title: titleOf(this.run, title),
      source,
      place,
      skip,
      isOnly: mode === "only",
      hooks: [],
      settings: [],
      losses: []
    }
    if (doubt) this.lose(doubt, block)
    return block
  }

  describe(
    title: Value,
    work: Value,
    mode?: string,
    settings: Block["settings"] = [],
    args: Array<Value> = []
  ): undefined {
    const outer = this.current
    this.current = this.open(outer, title, mode)
    this.current.settings.push(...settings)
    try {
      const result = guarded(this.run, () => call(this.run, work, args, sink("the suite")))
      if (result instanceof Unknown && result.kind === "plain") this.lose(result.reason)
    } catch (error) {
      if (!(error instanceof Halt)) throw error
      this.lose("The suite throws when it is declared with no environment variables")
    } finally {
      this.current = outer
    }
  }

  test(title: Value, body: Value, mode?: string, settings: Block["settings"] = []): Block {
    if (this.tests.length >= limits.tests) throw new Exhausted(`The file declares more than ${limits.tests} tests`)
    const test = { ...this.open(this.current, title ?? "Untitled", body === undefined ? "as pending" : mode), body }
    test.settings.push(...settings)
    if (this.run.isDeclaring) this.tests.push(test)
    else this.run.lose("A test is declared inside another")
    return test
  }

  hook(kind: HookKind, work: Value): undefined {
    if (this.run.doubt) this.lose(this.run.doubt)
    this.current.hooks.push({ kind, work })
  }
}
