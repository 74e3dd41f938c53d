import { isDeepStrictEqual } from "node:util"
import type { VeraError } from "@vera/core"
import type { InspectionRun, Narrowing, Step } from "@vera/core/steps"
import type { Further, GoOn } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"

export interface Visit {
  /** All that decides what the steps find, apart from the app's own data. */
  readonly setting: unknown
  readonly steps: ReadonlyArray<Step>
  readonly narrowing: Narrowing
}

export interface Inspected extends InspectionRun {
  /** It went on in the page of an earlier inspection, which showed this. */
  readonly earlier?: InspectionRun["page"]
}

interface OpenPage {
  readonly run: Fiber.Fiber<InspectionRun, VeraError>
  readonly asked: Queue.Queue<Further>
  readonly seen: Queue.Queue<InspectionRun>
}

/** Long enough for a model to think. */
const keptMs = 120_000

const plainActions =
  /^(goto|reload|back|forward|click|hover|tap|check|uncheck|drag|scroll|fill|type|press|select|focus|blur|wait|expect)$/

/** A run prepares for dialogs, requests, secrets and the like before its first step. */
const needsNoPreparation = (step: Step) =>
  plainActions.test(step.action) && !("dialog" in step) && !/\{\{\s*(secret|totp)\./.test(JSON.stringify(step))

/** What takes the page of `last` to that of `next`. To ask the very same again is to ask for a new look at the app. */
const furtherTo = (last: Visit, next: Visit): Further | undefined => {
  const steps = next.steps.slice(last.steps.length)
  const goesOn = isDeepStrictEqual([last.setting, last.steps], [next.setting, next.steps.slice(0, last.steps.length)])
  const isNew = steps.length > 0 || !isDeepStrictEqual(last.narrowing, next.narrowing)
  return goesOn && isNew && steps.every(needsNoPreparation) ? { steps, narrowing: next.narrowing } : undefined
}

/** Keeps the page of the last inspection open, so that one whose steps go on from there runs only the new steps. */
export class PageKeeper {
  private kept: (OpenPage & { readonly visit: Visit; readonly page: InspectionRun["page"] }) | undefined

  /** No page outlives `scope`. */
  constructor(private readonly scope: Scope.Scope) {}

  private take() {
    const { kept } = this
    this.kept = undefined
    return kept
  }

  /** Closes the page. Call it before other work that needs the browser, or that changes the app's data. */
  readonly release: Effect.Effect<void> = Effect.suspend(() => {
    const kept = this.take()
    return kept ? Effect.asVoid(Fiber.interrupt(kept.run)) : Effect.void
  })

  /** `start` runs a whole visit, and calls `goOn` for as long as its page may be kept. */
  inspect(
    visit: Visit,
    start: (goOn: GoOn) => Effect.Effect<InspectionRun, VeraError>
  ): Effect.Effect<Inspected, VeraError> {
    const open = Effect.gen(this, function* () {
      yield* this.release
      const [asked, seen] = [yield* Queue.unbounded<Further>(), yield* Queue.unbounded<InspectionRun>()]
      const run = start((soFar) => Effect.zipRight(Queue.offer(seen, soFar), Queue.take(asked)))
      return { asked, seen, run: yield* Effect.forkIn(Effect.interruptible(run), this.scope) }
    })
    return Effect.gen(this, function* () {
      const further = this.kept && furtherTo(this.kept.visit, visit)
      const earlier = further && this.take()
      if (earlier) yield* Queue.offer(earlier.asked, further)
      const { asked, seen, run } = earlier ?? (yield* open)
      const keep = (soFar: InspectionRun) => this.keep({ asked, seen, run, visit, page: soFar.page })
      const result = yield* Effect.raceFirst(Queue.take(seen), Fiber.join(run)).pipe(
        Effect.tap((it) => Effect.flatMap(Fiber.poll(run), ({ _tag }) => (_tag === "None" ? keep(it) : Effect.void))),
        Effect.onInterrupt(() => Fiber.interrupt(run))
      )
      return earlier ? { ...result, earlier: earlier.page } : result
    })
  }

  private keep(page: NonNullable<PageKeeper["kept"]>) {
    return Effect.gen(this, function* () {
      const other = this.take()
      this.kept = page
      if (other) yield* Fiber.interrupt(other.run)
      const expiry = Effect.suspend(() => (this.kept === page ? this.release : Effect.void))
      yield* Effect.forkIn(Effect.interruptible(Effect.delay(expiry, keptMs)), this.scope)
    })
  }
}
