import { readFileSync } from "node:fs"
import { createServer } from "node:http"

const files = { "/": ["index.html", "text/html"], "/till.js": ["till.js", "text/javascript"] }

createServer((request, response) => {
  const [file, type] = files[request.url] ?? []
  if (file) response.setHeader("content-type", type).end(readFileSync(new URL(file, import.meta.url)))
  else response.writeHead(404).end()
}).listen(process.argv[2], "127.0.0.1")
