import * as http from "node:http"
import * as https from "node:https"
import type { CheckedTarget } from "../guard/checkedLookup.ts"
import type { Receipt } from "./Message.ts"

/** How to reach a destination. */
export interface Line {
  /** Absent when the server has no address guard. */
  readonly lookup: CheckedTarget["lookup"] | undefined
  readonly signal: AbortSignal
}

const mostRead = 200

export const secondsUntil = (retryAfter = "") =>
  (/^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000) || undefined

/** Posts JSON, follows no redirect, and reads only the start of the answer. */
export const post = (url: string, body: string, headers: http.OutgoingHttpHeaders, line: Line) =>
  new Promise<{ readonly status: number; readonly start: string } & Pick<Receipt, "retryAfterSeconds">>(
    (resolve, reject) => {
      const target = new URL(url)
      const options = {
        ...line,
        method: "POST",
        // A pooled connection would skip the lookup.
        agent: false,
        headers: { ...headers, "content-type": "application/json; charset=utf-8", "user-agent": "Vera" }
      }
      const request = (target.protocol === "https:" ? https : http).request(target, options, (response) => {
        let start = ""
        response.setEncoding("utf8").on("data", (chunk) => {
          start += chunk
          if (start.length > mostRead) response.destroy()
        })
        response.on("close", () =>
          resolve({
            status: response.statusCode ?? 0,
            start,
            retryAfterSeconds: secondsUntil(response.headers["retry-after"])
          })
        )
      })
      request.on("error", reject).end(body)
    }
  )
