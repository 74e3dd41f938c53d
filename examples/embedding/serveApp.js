import { once } from "node:events"
import { createServer } from "node:http"

const page = `<!doctype html>
<title>Greeting</title>
<label>Name <input id="who"></label>
<button onclick="localStorage.who = who.value; greet()">Greet</button>
<p role="status" id="greeting"></p>
<script>
  const greet = () => (greeting.textContent = "Hello, " + (localStorage.who ?? "stranger"))
  greet()
</script>`

/** Serves the app on a free port. */
export const serveApp = async () => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page))
  await once(server.listen(0, "127.0.0.1"), "listening")
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() }
}
