import type { Target } from "@vera/core/steps"
import type { Run } from "../Run.ts"
import { Cell } from "../value/Journal.ts"
import { Host, refuse, type Value } from "../value/Value.ts"
import type { Root } from "./targets.ts"

/** The tab and frame that one test is turned to. Both may differ between the sides of a branch. */
export class Browser {
  private readonly tab = new Cell(0)
  private readonly frameCell = new Cell(undefined)

  constructor(private readonly run: Run) {}

  get current(): number {
    return typeof this.tab.value === "number" ? this.tab.value : refuse(this.tab.value, "The current tab")
  }

  /** Loads another document, which leaves any frame. */
  go(step: { action: "back" | "forward" | "reload" } | { action: "goto"; url: string }): undefined {
    this.run.emit({ ...step, timeoutMs: 60_000 })
    this.enter(undefined)
  }

  turnTo(index: number): void {
    if (this.tab.value !== index) this.run.emit({ action: "switchTab", index })
    this.arrive(index)
  }

  /** Notes the tab that a step has turned to, if it is known. */
  arrive(index: number | undefined): void {
    this.run.journal.write(this.tab, index)
    this.enter(undefined)
  }

  get frame(): Target | undefined {
    const { value } = this.frameCell
    return value === undefined
      ? undefined
      : value instanceof Host
        ? value.does.target
        : refuse(value, "The current frame")
  }

  get root(): Root {
    return { frame: this.frame }
  }

  enter(frame: Target | undefined): undefined {
    this.run.journal.write(this.frameCell, frame && new Host("a frame", { target: frame }))
  }
}

export const targetOf = (value: Value, wanted = "An element"): Target =>
  (value instanceof Host && value.does.target) || refuse(value, wanted)
