import { subscribe } from "node:diagnostics_channel"
import { ClientRequest } from "node:http"
import { headersFor, type OriginHeaders } from "@vera/core/plain"
import { urlOfRequest } from "./traffic.ts"

interface UndiciRequest {
  readonly origin: string | URL
  readonly headers: ReadonlyArray<string>
  readonly addHeader: (name: string, value: string) => void
}

/** Adds headers to this process's own requests to one origin, which include those of Playwright's API request contexts. */
export const addOwnHeaders = (given: OriginHeaders): void => {
  // Node 20 announces a request only once its headers are written.
  for (const method of ["write", "end", "flushHeaders"] as const) {
    const original = ClientRequest.prototype[method]
    Reflect.set(ClientRequest.prototype, method, function (this: ClientRequest, ...args: Array<unknown>) {
      for (const [name, value] of Object.entries(this.headersSent ? {} : headersFor(given, urlOfRequest(this))))
        if (!this.hasHeader(name)) this.setHeader(name, value)
      return Reflect.apply(original, this, args)
    })
  }
  subscribe("undici:request:create", (event) => {
    const { request } = event as { request: UndiciRequest }
    for (const [name, value] of Object.entries(headersFor(given, request.origin)))
      if (!request.headers.some((it, at) => at % 2 === 0 && it.toLowerCase() === name)) request.addHeader(name, value)
  })
}
