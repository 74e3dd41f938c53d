const mostDeliveries = 3

export interface LostLease {
  readonly outcome: "released" | "lapsed"
  readonly executor: string
  /** Including this one. */
  readonly deliveries: number
  readonly isOnceOnly: boolean
  /** The executor renewed the lease at least once. */
  readonly hasBegun: boolean
}

/** Why a run whose executor went away must end as an error. Undefined when it can return to the queue. */
export const afterLostLease = (lost: LostLease): string | undefined => {
  const what = `${lost.executor} ${lost.outcome === "lapsed" ? "stopped answering" : "was stopped"}`
  if (lost.isOnceOnly && lost.hasBegun)
    return `${what} after the test had started. It is tagged "mutating", so check the app's data before you run it again.`
  if (lost.deliveries >= mostDeliveries)
    return `It was handed out ${lost.deliveries} times and never finished. The last time, ${what}.`
  return undefined
}
