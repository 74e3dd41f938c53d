import type { Facts } from "../channel/Facts.ts"
import type { SeenResponse } from "../inside/traffic.ts"

/** Followed by the process's id, so that a proxy's header does not replace that of the server behind it. */
export const headerPrefix = "x-vera-"

const numberHeader = new RegExp(`^${headerPrefix}([0-9a-f]{10})$`, "i")

/** Notes which recorded processes a response came through, or that none numbered it. */
export const noteServer = (facts: Facts, origin: string, response: SeenResponse): void => {
  const names = Object.keys(response.headers)
  const numbers = names.flatMap((name) => {
    const id = numberHeader.exec(name)?.[1]?.toLowerCase()
    // A server that proxies to itself numbers a response twice.
    return id ? (`${response.headers[name]}`.match(/\d+/g) ?? []).map((number) => `${id} ${number} ${origin}`) : []
  })
  for (const number of numbers) facts.add("numbered", number)
  if (numbers.length > 0) return
  // Only the browser reports a `protocol`, and it gives no address for a response that a route fulfilled.
  const isFulfilled = "protocol" in response && !response.remoteIPAddress
  // WebSocket libraries write their handshake straight to the socket.
  if (names.some((name) => /^sec-websocket-accept$/i.test(name))) facts.add("upgraded", origin)
  else if (!isFulfilled && !response.fromServiceWorker && !response.fromDiskCache) facts.add("unnumbered", origin)
}
