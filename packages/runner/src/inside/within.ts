/** Taken now, so that fake timers in a test cannot stall Vera. */
const { setTimeout, clearTimeout } = globalThis

/** Resolves to nothing once the time is up. */
export const within = <A>(timeoutMs: number, promise: Promise<A>): Promise<A | undefined> =>
  new Promise((resume, reject) => {
    const timer = setTimeout(() => resume(undefined), timeoutMs)
    void promise.then(resume, reject).finally(() => clearTimeout(timer))
  })
