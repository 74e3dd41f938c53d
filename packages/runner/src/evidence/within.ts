/** The result of some work, or undefined if it fails or is late. Evidence must never fail or hang a test. */
export const within = <A>(limitMs: number, work: Promise<A> | undefined): Promise<A | undefined> =>
  new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), limitMs)
    Promise.resolve(work)
      .catch(() => undefined)
      .then((result) => {
        clearTimeout(timer)
        resolve(result)
      })
  })
