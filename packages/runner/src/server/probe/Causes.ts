import { createHook, executionAsyncResource } from "node:async_hooks"
import { Socket } from "node:net"
import { around } from "../../inside/onAssign.ts"

/** Why a callback runs. */
export interface Cause {
  readonly start: number
  /** Set for a request. */
  readonly number?: number
}

export const startUp: Cause = { start: 0 }

/** Node's upkeep of connections, and the probe's own work. The app's code hears of these through a request's events. */
export const upkeep: Cause = { start: Infinity }

const upkeepTypes = new Set(["TickObject", "WRITEWRAP", "SHUTDOWNWRAP"])
/** The timers of Node's HTTP server: for its `Date` header, for slow clients and for idle connections. */
const upkeepTimers = new Set(["resetCache", "bound checkConnections", "bound _onTimeout"])

interface Resource {
  readonly _onTimeout?: { readonly name: string }
}

/** The object that Node runs the callbacks of a socket or a server under. */
export const handleOf = (owner: object): object | undefined => Reflect.get(owner, "_handle") ?? undefined

/** Follows each cause through the callbacks, promises and timers that it sets going. */
export class Causes {
  current = startUp
  private readonly outer: Array<Cause> = []
  private readonly causes = new WeakMap<object, Cause>()
  private readonly onEnter: (cause: Cause) => void
  private isFollowing = false

  /** `onEnter` is called before each callback, and must not throw. */
  constructor(onEnter: (cause: Cause) => void) {
    this.onEnter = onEnter
  }

  follow(): void {
    if (this.isFollowing) return
    this.isFollowing = true
    createHook({
      init: (_id, type, _trigger, resource) => this.assign(resource, this.causeOfNew(type, resource)),
      before: () => this.enter(this.causes.get(executionAsyncResource()) ?? startUp),
      after: () => this.leave()
    }).enable()
    // A pooled connection answers whoever wrote to it last, not whoever opened it.
    around<Array<unknown>, unknown, Socket>(Socket.prototype, "_writeGeneric", (write, args, socket) => {
      if (!Reflect.get(socket, "server") && this.current !== upkeep) this.assign(handleOf(socket), this.current)
      return write(...args)
    })
  }

  private causeOfNew(type: string, resource: Resource): Cause {
    if (type === "HTTPINCOMINGMESSAGE" || (type === "Timeout" && upkeepTimers.has(resource._onTimeout?.name ?? "")))
      return upkeep
    return this.current === upkeep && !upkeepTypes.has(type) ? { start: Date.now() } : this.current
  }

  assign(resource: object | undefined, cause: Cause): void {
    if (resource) this.causes.set(resource, cause)
  }

  private enter(cause: Cause) {
    this.outer.push(this.current)
    this.current = cause
    if (cause !== upkeep) this.onEnter(cause)
  }

  private leave() {
    this.current = this.outer.pop() ?? startUp
  }

  run<Result>(cause: Cause, work: () => Result): Result {
    this.enter(cause)
    try {
      return work()
    } finally {
      this.leave()
    }
  }
}
