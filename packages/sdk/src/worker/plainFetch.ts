import * as http from "node:http"
import * as https from "node:https"
import type { Fetch } from "../api/callRoute.ts"

/** For calls whose bodies are text. Node's `fetch` takes several times as much processor time for each. */
export const plainFetch: Fetch = (url, { method, headers, body, signal }) =>
  new Promise((resolve, reject) => {
    const request = (/^https:/i.test(url) ? https : http).request(url, { method, headers }, (response) => {
      const chunks: Array<Buffer> = []
      response.on("error", reject).on("data", (chunk) => chunks.push(chunk))
      response.on("end", () =>
        resolve({
          status: response.statusCode ?? 0,
          headers: { get: (name) => response.headers[name]?.toString() ?? null },
          text: async () => Buffer.concat(chunks).toString(),
          blob: async () => new Blob(chunks)
        })
      )
    })
    signal.onabort = () => request.destroy(signal.reason)
    request.on("error", reject).end(body)
  })
