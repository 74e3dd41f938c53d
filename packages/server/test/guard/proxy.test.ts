import { once } from "node:events"
import { request } from "node:http"
import { text } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { expect, it, onTestFinished } from "vitest"
import { allowanceOf } from "../../src/guard/Allowance.ts"
import { checkedLookup } from "../../src/guard/checkedLookup.ts"
import { startProxy } from "../../src/guard/startProxy.ts"
import { serve } from "../queue/project.ts"

/** Every name resolves to loopback, by a resolver that counts. */
const proxyAllowing = async (...entries) => {
  const [scope, lookups, refused] = [Effect.runSync(Scope.make()), [], []]
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  const resolve = async (host) => lookups.push(host) && [{ address: "127.0.0.1", family: 4 }]
  const options = {
    check: checkedLookup(allowanceOf(entries), resolve),
    onRefusal: (url) => refused.push(url.hostname)
  }
  const proxy = await Effect.runPromise(Scope.extend(startProxy(options), scope))
  return {
    lookups,
    refused,
    async post(url, body) {
      const headers = { host: new URL(url).host, "proxy-connection": "keep-alive" }
      const [response] = await once(request(proxy, { method: "POST", path: url, headers }).end(body), "response")
      return { headers: response.headers, body: await text(response) }
    },
    async tunnel(authority) {
      const [, socket] = await once(request(proxy, { method: "CONNECT", path: authority }).end(), "connect")
      socket.write("GET /tunnelled HTTP/1.0\r\n\r\n")
      return text(socket)
    }
  }
}

it("connects to the address that it checked, without resolving the name again", async () => {
  const app = await serve((incoming, response) => {
    response.setHeader("set-cookie", ["a=1", "b=2"])
    text(incoming).then((body) =>
      response.end(JSON.stringify([incoming.url, body, incoming.headers["proxy-connection"]]))
    )
  })
  const proxy = await proxyAllowing("app.test")
  expect(await proxy.post(`http://app.test:${app.port}/a?b`, "é")).toMatchObject({
    body: '["/a?b","é",null]',
    headers: { "set-cookie": ["a=1", "b=2"] }
  })
  expect(await proxy.tunnel(`app.test:${app.port}`)).toContain("/tunnelled")
  expect(proxy.lookups).toEqual(["app.test", "app.test"])
})

it("cuts the connection for a name that resolves to a private address", async () => {
  const app = await serve(() => "Inner")
  const proxy = await proxyAllowing("app.test")
  await expect(proxy.post(`http://public.test:${app.port}/`, "")).rejects.toThrow()
  await expect(proxy.tunnel(`public.test:${app.port}`)).rejects.toThrow()
  expect([proxy.refused, app.requests]).toEqual([["public.test", "public.test"], []])
})
