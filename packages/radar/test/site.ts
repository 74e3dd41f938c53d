import { createServer } from "node:http"

/** Serves `pages` by path: HTML, a status, or a handler. It notes every request. */
export const startSite = async (pages) => {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`)
    const { pathname } = new URL(request.url, "http://app")
    const given = pages[pathname] ?? pages[pathname.replace(/[^/]*$/, "*")] ?? 404
    const page = typeof given === "function" ? given(request, response) : given
    if (page === undefined) return
    response.writeHead(typeof page === "number" ? page : 200, { "content-type": "text/html; charset=utf-8" })
    response.end(`${page}`)
  })
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  const close = () => server.close().closeAllConnections()
  return { url: `http://127.0.0.1:${server.address().port}`, pages, requests, close }
}

export const links = (...hrefs) => hrefs.map((href) => `<a href="${href}">Open</a>`).join("")
