import { availableParallelism, totalmem } from "node:os"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { SeatLender } from "../pool/KeptBrowser.ts"
import { Seat, type SeatSetting } from "../pool/Seat.ts"
import { BrowserDriver, type PageRequest } from "./BrowserDriver.ts"

export interface LaunchedOptions extends SeatSetting {
  /** How many tests run at once. By default, chosen from the number of cores. */
  readonly workers?: number | undefined
}

const bytesPerWorker = 2 ** 30
const maxWorkers = 8
/** A page grows with each test. Replacing one at a time keeps the sum of them level. */
const leasesPerRenewal = 25

/** A test spends part of its time waiting for frames and the app, so one more than the cores keeps them busy. */
const defaultWorkers = () => {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity)
  return Math.max(1, Math.min(availableParallelism() + 1, Math.floor(memory / bytesPerWorker), maxWorkers))
}

/**
 * Launches a browser for each test that runs at once, when a test first needs it, so that a crash costs one test.
 * Closing the scope ends them all.
 */
export const LaunchedDriver = ({ workers = defaultWorkers(), ...setting }: LaunchedOptions = {}) =>
  Layer.scoped(
    BrowserDriver,
    Effect.gen(function* () {
      const lender = Option.getOrUndefined(yield* Effect.serviceOption(SeatLender))
      const kept = lender && (yield* lender.borrow(setting))
      const own = yield* Effect.acquireRelease(
        Effect.sync(() => Array.from({ length: kept ? workers - 1 : workers }, () => new Seat(setting))),
        (seats) => Effect.promise(() => Promise.all(seats.map((seat) => seat.close())))
      )
      const seats = kept ? [kept, ...own] : own
      let leases = 0
      const lease = (request: PageRequest) => {
        if (++leases % leasesPerRenewal === 0) seats.reduce((a, b) => (b.uses > a.uses ? b : a)).retire()
        const free = seats.filter((seat) => !seat.isTaken)
        const seat = free.find((it) => it.fits(request)) ?? free.find((it) => !it.isUnused) ?? free[0]
        if (!seat) throw new Error(`More than ${workers} pages were asked for at once.`)
        return seat.lease(request)
      }
      const prepare = (request: PageRequest) => {
        if (!seats.some((seat) => !seat.isTaken && seat.fits(request)))
          seats.find((seat) => seat.isUnused)?.prepare(request)
      }
      return { capacity: workers, prepare, lease }
    })
  )
