/** Of one core. */
const share = 0.05
const reserveMs = 300

/** Bounds the time spent on taking coverage: a take walks every function of the process, packages included. */
export class TakeBudget {
  private balanceMs = reserveMs
  private at = 0

  allows(now: number): boolean {
    this.balanceMs = Math.min(reserveMs, this.balanceMs + Math.max(0, now - this.at) * share)
    this.at = now
    return this.balanceMs > 0
  }

  spend(take: () => void): void {
    // By the clock alone, a busy machine would cost precision; by the processor alone, so would other threads.
    const [usage, start] = [process.cpuUsage(), performance.now()]
    take()
    const { user, system } = process.cpuUsage(usage)
    this.balanceMs -= Math.min((user + system) / 1000, performance.now() - start)
  }
}
