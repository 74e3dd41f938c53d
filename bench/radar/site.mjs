// Serves a generated site of server-rendered pages in ten layouts, and prints its URL. Usage: site.mjs <pages>
import { createServer } from "node:http"

const total = Number(process.argv[2])
const word = (number) => [...number.toString(10)].map((it) => "ba ke lo mi nu pa re so tu vi".split(" ")[it]).join("")
const paths = Array.from({ length: total }, (_, at) => (at === 0 ? "/" : `/${word(at % 97)}-topic/${word(at)}`))
const numbers = new Map(paths.map((path, at) => [path, at]))
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("")
const link = (at) => (at < total ? `<li><a href="${paths[at]}">About ${word(at)}</a></li>` : "")

const page = (at) => `<!doctype html><title>${word(at)}</title><link rel="stylesheet" href="/site.css">
<header><nav><ul>${times(6, link)}</ul></nav></header><main><h1>About ${word(at)}</h1>
${times(3, (line) => `<p>${times(40, (it) => `${word(at + line * it)} `)}</p>`)}
<form>${times(1 + (at % 10), (it) => `<label>${word(it)} <input name="${word(it)}"></label>`)}<button>Send</button></form>
<table>${times(5 + (at % 7), (row) => `<tr><td>${word(row)}</td><td>${row * at}</td></tr>`)}</table>
<ul>${times(8, (it) => link(at * 8 + it + 1))}</ul></main><footer>The end</footer><script src="/site.js"></script>`

const assets = {
  "/site.css": ["text/css", "body { font: 16px sans-serif; margin: 2rem } nav li { display: inline; margin: 1rem }"],
  "/site.js": ["text/javascript", "document.querySelector('footer').innerHTML = '<button>Top</button>'"]
}
const server = createServer(({ url }, response) => {
  const [type, body] = assets[url] ?? ["text/html", numbers.has(url) ? page(numbers.get(url)) : undefined]
  response.writeHead(body ? 200 : 404, {
    "content-type": type,
    "cache-control": assets[url] ? "max-age=600" : "no-cache"
  })
  response.end(body ?? "Not found")
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`))
