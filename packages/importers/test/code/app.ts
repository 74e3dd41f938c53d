import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { afterAll } from "vitest"

const page = (ok) => `<!doctype html><title>${ok ? "Pantry" : "Error"}</title>
<label>Password <input id="password" type="password"></label>
<label>Item <input id="item" name="item" data-qa="item"></label><button id="add"><span>Add it</span></button>
<ul><li class="row">Rice</li><li class="row${ok ? " low" : ""}">${ok ? "Beans" : "beans"}</li></ul>
<p id="status"></p><p id="hint" ${ok ? "hidden" : ""}>Oops</p><div id="banner">Cookies <a onclick="banner.remove()">OK</a></div>
<select id="size"><option value="s">Small</option><option value="${ok ? "l" : "m"}">Large</option></select>
<button id="clear">Clear</button><button id="load">Load</button><a href="/help" target="_blank">Help</a>
<iframe srcdoc="<b>${ok ? "Inside" : "Empty"}</b>"></iframe>
<script>
const say = (text) => setTimeout(() => { document.querySelector("#status").textContent = text }, 50)
add.onclick = item.onchange = () => {
  if (item.value && ${ok}) document.querySelector("ul").append(Object.assign(document.createElement("li"), { className: "row", textContent: item.value }))
  item.value = ""
}
password.oninput = () => say(password.value === "s3cret-word" && ${ok} ? "Welcome" : "Who?")
clear.onclick = () => confirm("Sure?") && say(${ok} ? "Cleared" : "Kept")
load.onclick = async () => say((await (await fetch("${ok ? "/api/stock" : "/api/other"}?all")).json()).name)
localStorage.setItem("theme", "${ok ? "dark" : "light"}")
if (location.hash === "#noisy" && ${!ok}) { console.error("Bad"); missing() }
</script>`

/** A small app on loopback. In the broken one, each thing that a test looks at is a little wrong. */
export const startApp = async (ok) => {
  const server = createServer(async (request, response) => {
    const json = (value) => response.setHeader("content-type", "application/json").end(JSON.stringify(value))
    if (request.method === "POST") return json({ ...JSON.parse(await text(request)), id: ok ? 7 : "7" })
    if (request.url.startsWith("/api/")) return json({ name: ok ? "Flour" : "Dust" })
    response.setHeader("content-type", "text/html")
    return response.end(request.url === "/help" ? `<h1>${ok ? "Help" : "Gone"}</h1>` : page(ok))
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  afterAll(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}
