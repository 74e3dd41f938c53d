import type { ChangeReport, Reason } from "@vera/core"
import type { Rows } from "../map/Rows.ts"

export interface Finding {
  readonly rows: Rows
  readonly kind: Reason["kind"]
  readonly detail: string
}

/** What one changed file reaches. */
export class Impact {
  /** No footprint is in two of these: each keeps the first reason found for it. */
  readonly findings: Array<Finding> = []
  /** Spec files whose own code changed, with the ids of the tests affected when it is not all of them. */
  readonly specs = new Map<string, ReadonlySet<string> | undefined>()
  /** Set when the change selects every test. */
  everything: { readonly effect: "global" | "blind"; readonly detail: string } | undefined
  /** Set when the change cannot alter behaviour. */
  inert: string | undefined
  readonly unreached: Array<ChangeReport["unreached"][number]> = []
  /** The patterns of the routes whose handling it changes. */
  readonly routes = new Set<string>()
  /** The footprints that show they reach the change. */
  reaching: Rows = 0n
  /** Those, and the ones that cannot show they do not. */
  selected: Rows = 0n

  /** @param all Every footprint. */
  constructor(
    readonly path: string,
    private readonly all: Rows = 0n
  ) {}

  find(rows: Rows, kind: Reason["kind"], detail: string): void {
    const added = rows & ~this.selected
    if (added) this.findings.push({ rows: added, kind, detail })
    if (kind !== "blind") this.reaching |= rows
    this.selected |= rows
  }

  selectAll(effect: "global" | "blind", detail: string): void {
    this.everything ??= { effect, detail }
  }

  get effect(): ChangeReport["effect"] {
    if (this.everything) return this.everything.effect
    if (this.reaching || this.specs.size > 0) return "mapped"
    if (this.selected && this.selected === this.all) return "blind"
    return this.inert === undefined || this.selected ? "unreached" : "inert"
  }

  get detail(): string | undefined {
    if (this.effect === "blind" && !this.everything) return this.findings[0]?.detail
    return this.effect === "inert" ? this.inert : this.everything?.detail
  }
}
