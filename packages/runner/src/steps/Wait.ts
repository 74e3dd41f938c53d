import { setTimeout as sleep } from "node:timers/promises"
import { StepFailed } from "./StepFailed.ts"

/** After `ms`, a step stops looking for what is not there as soon as the page is idle. */
export interface Patience {
  readonly ms: number
  readonly isIdle: () => boolean
}

/** How long one step may wait. */
export class Wait {
  readonly signal: AbortSignal
  wasCutShort = false
  private limitMs: number
  private endsAtMs: number
  private readonly patience: Patience | undefined

  constructor(limitMs: number, signal: AbortSignal, patience?: Patience) {
    this.patience = patience
    this.limitMs = Math.max(0, Math.round(limitMs))
    this.signal = signal
    this.endsAtMs = performance.now() + this.limitMs
  }

  /** Stops the time while something that is no part of the test goes on. */
  async excusing(work: unknown): Promise<void> {
    const startMs = performance.now()
    await work
    if (startMs < this.endsAtMs) this.endsAtMs += performance.now() - startMs
  }

  get leftMs(): number {
    return Math.max(0, this.endsAtMs - performance.now())
  }

  /** Throws once the step is given up, which ends any loop that asks. */
  get isOver(): boolean {
    this.signal.throwIfAborted()
    return this.leftMs === 0
  }

  /** As `isOver`, for a step that has not found what it looks for. It ends the time if patience has run out. */
  isInVain(): boolean {
    const { patience, leftMs } = this
    if (patience && leftMs > 0 && this.limitMs - leftMs >= patience.ms && patience.isIdle()) {
      this.limitMs -= leftMs
      this.endsAtMs = 0
      this.wasCutShort = true
    }
    return this.isOver
  }

  /** For a Playwright call, to which a timeout of 0 is none. */
  get options(): { readonly timeout: number; readonly signal: AbortSignal } {
    return { timeout: Math.max(1, Math.ceil(this.leftMs)), signal: this.signal }
  }

  /** For a message: `within 5 s`. */
  get within(): string {
    return `within ${this.limitMs < 1000 ? `${this.limitMs} ms` : `${Math.round(this.limitMs / 100) / 10} s`}`
  }

  pause(ms: number): Promise<void> {
    return sleep(Math.min(ms, Math.ceil(this.leftMs)), undefined, { signal: this.signal })
  }

  /** Gives up on work that takes no timeout of its own, `graceMs` after the time is over. */
  async limit<Value>(work: Promise<Value>, onLate: () => StepFailed, graceMs = 0): Promise<Value> {
    let stop = () => {}
    const late = new Promise<never>((_, reject) => {
      const timer = setTimeout(() => reject(onLate()), this.leftMs + graceMs)
      const onAbort = () => reject(this.signal.reason)
      if (this.signal.aborted) onAbort()
      this.signal.addEventListener("abort", onAbort)
      stop = () => {
        clearTimeout(timer)
        this.signal.removeEventListener("abort", onAbort)
      }
    })
    return Promise.race([work, late]).finally(stop)
  }

  /** Asks again and again about something that this process already knows, until there is an answer. */
  async until<Value>(look: () => Value | undefined | Promise<Value | undefined>, nothing: string): Promise<Value> {
    for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs + 1, 25)) {
      const found = await look()
      if (found !== undefined) return found
      if (this.isInVain()) throw new StepFailed("timeout", `${nothing} ${this.within}.`)
      await this.pause(pauseMs)
    }
  }
}
