import { createHash } from "node:crypto"
import type { EventEmitter } from "node:events"
import type { IncomingMessage, ServerResponse } from "node:http"
import type { Server, Socket } from "node:net"
import { headerPrefix } from "../noteServer.ts"
import { type Cause, handleOf, upkeep } from "./Causes.ts"
import type { ProbeLog } from "./ProbeLog.ts"
import type { Timeline } from "./Timeline.ts"

/** Hides one object's method. The prototype's is looked up on each call, as the app may yet replace either. */
const intercept = <Args extends Array<unknown>>(
  owner: object,
  name: string,
  replacement: (proceed: (...args: Args) => unknown, args: Args) => unknown
) => {
  const own: unknown = Object.getOwnPropertyDescriptor(owner, name)?.value
  const proceed = (...args: Args) => Reflect.apply(own ?? Object.getPrototypeOf(owner)[name], owner, args)
  const value = (...args: Args) => replacement(proceed, args)
  Object.defineProperty(owner, name, { value, configurable: true, writable: true })
}

/** Requests that differ only in their query or in an id are for the same route. */
const routeOf = (path: string) =>
  createHash("sha1")
    .update(path.replace(/\/[^/.]*\d[^/.]*(?=\/|$)/g, "/*"))
    .digest("base64url")
    .slice(0, 12)

/** Puts each request on the timeline, and its number on the response, where the test that sees it can claim it. */
export const numberRequests = (server: Server, timeline: Timeline, log: ProbeLog): void => {
  const { causes } = timeline
  const header = headerPrefix + log.id
  /** A listener for `checkContinue` may emit the same request again. */
  const numbered = new WeakSet<IncomingMessage>()

  const arrive = ({ url = "" }: IncomingMessage) => {
    const path = url.replace(/\?.*/s, "")
    return timeline.arrive(path, routeOf(path))
  }

  /** Listeners of Vera's own would count towards Node's warning of a leak. */
  const followEvents = (emitter: EventEmitter, cause: Cause, onClose?: () => void) =>
    intercept<[string]>(emitter, "emit", (emit, args) => {
      if (args[0] === "close") onClose?.()
      return causes.run(cause, () => emit(...args))
    })

  const onRequest = (request: IncomingMessage, response: ServerResponse) => {
    const cause = arrive(request)
    numbered.add(request)
    followEvents(request, cause)
    followEvents(response, cause, () => timeline.depart(cause))
    // Below `setHeader` the app cannot see the header, copy it to a cache or remove it.
    if ("_storeHeader" in response)
      intercept<[string, unknown]>(response, "_storeHeader", (store, [statusLine, headers]) =>
        store(`${statusLine}${header}: ${cause.number}\r\n`, headers)
      )
    else (response as ServerResponse).setHeader(header, `${cause.number}`)
    return cause
  }

  /** No test claims it, so all that comes over the socket counts for every test then running. */
  const onUpgrade = (request: IncomingMessage, socket: Socket) => {
    const cause = arrive(request)
    timeline.depart(cause)
    causes.assign(handleOf(socket), cause)
    return cause
  }

  const causeOf = log.guard((event: string, first: unknown, second: unknown): Cause | undefined => {
    if (/^(request|checkContinue|checkExpectation)$/.test(event) && !numbered.has(first as IncomingMessage))
      return onRequest(first as IncomingMessage, second as ServerResponse)
    if (event === "upgrade" || event === "connect") return onUpgrade(first as IncomingMessage, second as Socket)
    if (event === "connection" || event === "secureConnection") causes.assign(handleOf(first as Socket), upkeep)
    if (event === "listening") {
      const address = server.address()
      causes.assign(handleOf(server), upkeep)
      if (address && typeof address === "object") log.write({ type: "listening", port: address.port })
    }
    return undefined
  })

  intercept<[string, unknown, unknown]>(server, "emit", (emit, args) => {
    const cause = causeOf(...args)
    return cause ? causes.run(cause, () => emit(...args)) : emit(...args)
  })
}
