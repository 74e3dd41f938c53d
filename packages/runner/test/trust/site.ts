// An app with a login, and an identity provider on another site, both on loopback.
import { createHmac, randomBytes } from "node:crypto"
import { createServer } from "node:http"

export const password = `c0rrect h&rse/"<é>`
export const totpSeed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

/** RFC 6238, with the key that `totpSeed` spells in base32. */
const totp = (period) => {
  const counter = Buffer.alloc(8)
  counter.writeBigUInt64BE(BigInt(period))
  const mac = createHmac("sha1", "12345678901234567890").update(counter).digest()
  return `${(mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6}`.padStart(6, "0")
}

const listen = async (host, routes) => {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://site")
    const body = `${Buffer.concat(await request.toArray())}`
    const send = (status, headers, content = "") => response.writeHead(status, headers).end(content)
    const route = routes[`${request.method} /${url.pathname.split("/")[1]}`] ?? (() => send(404, {}))
    route({
      query: url.searchParams,
      form: new URLSearchParams(body),
      sid: /sid=(\w+)/.exec(request.headers.cookie ?? "")?.[1],
      send,
      html: (content) => send(200, { "content-type": "text/html; charset=utf-8" }, `<!doctype html>${content}`),
      json: (value, status = 200) => send(status, { "content-type": "application/json" }, JSON.stringify(value)),
      go: (location, headers = {}) => send(302, { location, ...headers })
    })
  })
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  return { url: `http://${host}:${server.address().port}`, close: () => server.close().closeAllConnections() }
}

const field = (label, name, type = "text") => `<label>${label} <input name="${name}" type="${type}"></label>`
const form = (action, fields) => `<form method="post" action="${action}">${fields}<button>Continue</button></form>`
const escaped = (text) => text.replace(/[&<>"]/g, (it) => `&#x${it.charCodeAt(0).toString(16)};`)
const database = `const store = (mode) => new Promise((resume) => {
  const request = indexedDB.open("app", 1)
  request.onupgradeneeded = () => request.result.createObjectStore("keys")
  request.onsuccess = () => resume(request.result.transaction("keys", mode).objectStore("keys"))
})`

export const startSite = async () => {
  const state = { logins: 0, wrongPasswords: 0, visits: 0, password, pages: {}, issued: [] }
  const [sessions, refreshTokens, codes] = [new Set(), new Set(), new Set()]
  const issue = (into) => {
    const token = `k7${randomBytes(12).toString("hex")}a1b2`
    state.issued.push(token)
    into?.add(token)
    return token
  }
  const cookies = () => {
    state.logins++
    return { "set-cookie": [`sid=${issue(sessions)}; HttpOnly; Path=/`, "theme=dark; Path=/"] }
  }
  const member = (handle) => (context) => (sessions.has(context.sid) ? handle(context) : context.go("/login"))
  const isRight = ({ form }) => form.get("password") === state.password || void state.wrongPasswords++

  const app = await listen("127.0.0.1", {
    "GET /": ({ html, sid }) => html(sessions.has(sid) ? "<p>Hello Ann</p>" : '<a href="/login">Anmelden</a>'),
    "GET /login": ({ html }) => html(form("/login", field("User", "user") + field("Word", "password", "password"))),
    "POST /login": (it) => (isRight(it) ? it.go("/account", cookies()) : it.go("/login?wrong")),
    "GET /account": member(({ html }) => {
      state.visits++
      html('<h1>Account</h1><p>Theme: dark</p><a href="/logout">Log out</a><a href="/pay">Pay</a>')
    }),
    "GET /orders": member(({ html }) => html("<h1>Orders</h1><p id=unpaid>1 unpaid</p>")),
    "GET /admin": ({ go }) => go("/login"),
    "GET /me": ({ json, sid }) => (sessions.has(sid) ? json({ name: "Ann" }) : json({}, 401)),
    "GET /logout": ({ go, sid }) => sessions.delete(sid) + go("/login"),
    // A real fault, which happens to end the session.
    "GET /pay": member(({ go, sid }) => sessions.delete(sid) + go("/login")),
    "GET /expire": ({ html }) => sessions.clear() ?? html("Done"),

    "GET /sso": ({ go }) => go(`${provider.url}/authorize`),
    "GET /callback": ({ go, query }) =>
      codes.delete(query.get("code")) ? go(`/welcome/${issue()}`, cookies()) : go("/sso"),
    "GET /welcome": member(({ html }) =>
      html(`<script type="module">${database}
        localStorage.a = "${issue()}"; sessionStorage.b = "${issue()}"
        ;(await store("readwrite")).put({ c: "${issue()}", at: new Date(0) }, "user").transaction.oncomplete =
          () => (document.body.innerHTML = "<h1>Welcome</h1>")</script>`)
    ),
    "GET /kept": member(({ html }) =>
      html(`<script type="module">${database}
        ;(await store("readonly")).get("user").onsuccess = ({ target: { result } }) =>
          (document.body.innerText = [localStorage.a, sessionStorage.b, result.c, result.at.getFullYear()].join(" "))</script>`)
    ),

    // Each load spends the refresh token, and a spent one revokes them all.
    "GET /spa": ({ html }) =>
      html(`<body><script type="module">
        const enter = async (body) => {
          const response = await fetch("/token", { method: "POST", body: new URLSearchParams(body) })
          if (!response.ok) return false
          localStorage.auth = JSON.stringify(await response.json())
          return (document.body.innerHTML = "<h1>Inbox</h1>")
        }
        if (!(localStorage.auth && (await enter(JSON.parse(localStorage.auth))))) {
          document.body.innerHTML = '${form("", field("Word", "password", "password"))}'
          document.forms[0].onsubmit = (event) => (enter(new FormData(event.target)), false)
        }</script>`),
    "POST /token": (it) => {
      const isGood = it.form.has("password")
        ? isRight(it) && ++state.logins
        : refreshTokens.delete(it.form.get("refresh_token"))
      if (!isGood) return refreshTokens.clear() ?? it.json({}, 401)
      it.json({ refresh_token: issue(refreshTokens), token_type: "Bearer" })
    },

    // It hands back every secret that it knows of, in every form.
    "POST /echo": ({ form, send }) => {
      const [typed, token] = [form.get("password"), issue()]
      const { "set-cookie": set } = cookies()
      const sid = state.issued.at(-1)
      const forms = [escaped(typed), encodeURIComponent(typed), Buffer.from(`ann:${typed}`).toString("base64"), sid]
      const script = `const { apiKey } = await (await fetch("/key?access_token=${token}", { headers: { authorization: "Bearer ${issue()}" } })).json()
        localStorage.x = "${issue()}"
        console.error("with", apiKey, localStorage.x, ${JSON.stringify(typed).replaceAll("<", "\\u003c")})
        out.append(" ", apiKey.slice(0, 9), Object.assign(document.createElement("b"), { textContent: apiKey.slice(9) }), " ", localStorage.x, " Theme: dark")
        out.id = "done"`
      send(
        200,
        { "content-type": "text/html; charset=utf-8", "set-cookie": set },
        `<link rel="stylesheet" href="/style"><h1>Echo</h1><p id=out>${forms.join(" ")}</p><script type="module">${script}</script>`
      )
    },
    "GET /echo": ({ html }) => html(form("/echo", field("Word", "password", "password"))),
    "GET /key": ({ json }) => json({ apiKey: issue(), label: "Main key" }),
    "GET /style": ({ send }) => send(200, { "content-type": "text/css" }, "h1 { color: rgb(1, 2, 3) }"),
    "GET /page": ({ html, query }) => html(state.pages[query.get("name")])
  })

  const provider = await listen("localhost", {
    "GET /authorize": ({ html }) => html(form("/password", field("Word", "password", "password"))),
    "POST /password": (it) =>
      it.html(
        isRight(it)
          ? `<script>sessionStorage.device = "${issue()}"</script>${form("/code", field("Code", "code"))}`
          : "No"
      ),
    "POST /code": ({ form, go, html }) => {
      const period = Math.floor(Date.now() / 30_000)
      if (![totp(period), totp(period - 1)].includes(form.get("code"))) return html("Wrong code")
      go(`${app.url}/callback?code=${issue(codes)}`, { "set-cookie": `idp=${issue()}; HttpOnly` })
    },
    "GET /device": ({ html }) => html("<body><script>document.write(sessionStorage.device.length)</script>")
  })

  const expire = () => [sessions, refreshTokens].map((it) => it.clear())
  return {
    url: app.url,
    providerUrl: provider.url,
    state,
    expire,
    close: () => [app, provider].map((it) => it.close())
  }
}

export const goto = (url) => ({ action: "goto", url })
export const fill = (label, value) => ({ action: "fill", target: { label }, value })
export const click = (text) => ({ action: "click", target: { text } })
export const heading = (name, timeoutMs = 10_000) => ({
  action: "expect",
  target: { role: "heading", name },
  visible: true,
  timeoutMs
})
export const loginSteps = (word = "{{secret.PASSWORD}}") => [goto("/login"), fill("Word", word), click("Continue")]
