/// <reference lib="dom" />

/** What a document of a scan can be asked. */
export interface Settling {
  /** Resolves once the page has done all that it can without the network, and has not changed for `quietMs`. */
  readonly settle: (quietMs: number) => Promise<void>
  /** Whether a timer is soon due, or an animation soon ends. */
  readonly isWaiting: () => boolean
  /** Runs those timers and ends those animations. */
  readonly hurry: () => void
  /** Tells the app's router of a new URL, and resolves to the status that the server gives for it. */
  readonly route: (url: string) => Promise<number>
}

/** Runs in the page before the app does, so it can use nothing from outside its own body. */
export const watchSettling = (): Settling => {
  const [horizonMs, livelyQuietMs, mostFrames, restlessMs, mostComputingMs] = [2000, 250, 3, 1500, 5000]
  const { setTimeout, clearTimeout, requestAnimationFrame, fetch, MessageChannel, history } = window
  const [now, replaceState] = [performance.now.bind(performance), history.replaceState.bind(history)]
  const timers = new Map<unknown, { readonly atMs: number; readonly run: () => void }>()
  let changedAtMs = now()
  let wantsFrame = false
  /** Its data may come by a way that no request shows. */
  let isLively = false

  const wrap = (owner: object, name: string, traps: ProxyHandler<(...args: Array<unknown>) => unknown>) =>
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), traps))
  wrap(window, "setTimeout", {
    apply: (original, self, [handler, delayMs = 0, ...args]) => {
      if (typeof handler !== "function" || Number(delayMs) > horizonMs)
        return Reflect.apply(original, self, [handler, delayMs, ...args])
      const run = () => {
        timers.delete(id)
        Reflect.apply(handler, window, args)
      }
      const id: unknown = Reflect.apply(original, self, [run, delayMs])
      timers.set(id, { atMs: now() + Number(delayMs), run })
      return id
    }
  })
  const overhear = (owner: object, name: string, hear: (first: unknown) => void) =>
    wrap(owner, name, {
      apply: (original, self, args) => {
        hear(args[0])
        return Reflect.apply(original, self, args)
      },
      construct: (original, args, target) => {
        hear(args[0])
        return Reflect.construct(original, args, target)
      }
    })
  for (const name of ["clearTimeout", "clearInterval"]) overhear(window, name, (id) => timers.delete(id))
  for (const name of ["requestAnimationFrame", "requestIdleCallback"])
    overhear(window, name, () => {
      wantsFrame = true
    })
  const enliven = () => {
    isLively = true
  }
  for (const name of ["WebSocket", "EventSource", "Worker"]) overhear(window, name, enliven)
  overhear(IDBFactory.prototype, "open", enliven)

  /** The browser computes keys and digests on another thread, so no timer, request or long turn shows that work. */
  const computing = new Set<unknown>()
  const subtle: object | undefined = window.SubtleCrypto?.prototype
  if (subtle)
    for (const name of Object.keys(subtle))
      wrap(subtle, name, {
        apply: (original, self, args) => {
          const result: unknown = Reflect.apply(original, self, args)
          const ended: Promise<boolean> = Promise.allSettled([result]).then(() => computing.delete(ended))
          computing.add(ended)
          return result
        }
      })

  const isElement = (node: Node) => node.nodeType === 1
  new MutationObserver((records) => {
    if (records.some((it) => it.type === "attributes" || [...it.addedNodes, ...it.removedNodes].some(isElement)))
      changedAtMs = now()
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["hidden", "open"] })

  const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms))
  const turn = () =>
    new Promise((resume) => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = resume
      port2.postMessage(0)
    })
  const ending = () =>
    document
      .getAnimations()
      .filter((it) => it.playState === "running" && it.playbackRate !== 0)
      .filter((it) => Number.isFinite(it.effect?.getComputedTiming().endTime))

  return {
    settle: async (quietMs) => {
      if (document.readyState === "loading")
        await new Promise((resume) => document.addEventListener("DOMContentLoaded", resume, { once: true }))
      const latestMs = now() + mostComputingMs
      for (let [frames, calm, endsAtMs] = [0, 0, now() + restlessMs]; calm < 3 && now() < endsAtMs; calm++) {
        const seenAtMs = changedAtMs
        if (computing.size > 0 && now() < latestMs) {
          await Promise.race([Promise.all(computing), pause(latestMs - now())])
          ;[calm, endsAtMs] = [0, now() + restlessMs]
        }
        if (wantsFrame && frames++ < mostFrames) {
          wantsFrame = false
          await Promise.race([new Promise(requestAnimationFrame), pause(200)])
        }
        const startedAtMs = now()
        await turn()
        // A turn that took long ran a slice of the app's own work, and more may follow.
        const isBusy = now() - startedAtMs > 4
        const leftMs = changedAtMs + Math.max(quietMs, isLively ? livelyQuietMs : 0) - now()
        if (leftMs > 0) await pause(leftMs)
        if (changedAtMs !== seenAtMs || isBusy) calm = -1
      }
    },
    isWaiting: () => timers.size > 0 || ending().length > 0,
    hurry: () => {
      for (const [id, { run }] of [...timers].sort(([, a], [, b]) => a.atMs - b.atMs)) {
        if (!timers.has(id)) continue
        clearTimeout(Number(id))
        try {
          run()
        } catch {}
      }
      for (const animation of ending()) {
        animation.finish()
        wantsFrame = true
      }
    },
    route: async (url) => {
      const oldURL = location.href
      replaceState(null, "", url)
      changedAtMs = now()
      dispatchEvent(new PopStateEvent("popstate"))
      if (oldURL.split("#")[0] === url.split("#")[0]) {
        dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL: url }))
        return 200
      }
      const response = await fetch(url, { headers: { accept: "text/html" }, redirect: "manual" })
      await response.arrayBuffer()
      return response.status
    }
  }
}
