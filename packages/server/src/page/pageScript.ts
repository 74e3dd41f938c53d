import { apiPrefix, csrfHeader } from "@vera/sdk/api"

/** Draws the page of the address that it runs at, from the API alone. Whatever a user wrote is added as text. */
export const pageScript = `
const link = location.hash.slice(1)
const [, page, workspace, kind, id] = location.pathname.split("/")

const call = async (method, path, body) => {
  const request = { method, headers: { "${csrfHeader}": "1" }, body: body && JSON.stringify(body) }
  const response = await fetch("${apiPrefix}" + path, request)
  const answer = response.status === 204 ? {} : await response.json()
  if (response.ok) return answer
  throw answer
}
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children.filter(Boolean))
  return element
}
const show = (title, ...children) => {
  document.title = title + " - Vera"
  document.body.replaceChildren(make("main", {}, make("h1", {}, title), ...children))
}
const note = (text) => make("p", {}, text)
const list = (items) => make("ul", {}, ...items.map((item) => make("li", {}, item)))

const field = (label, input) => make("label", {}, label, make("input", { required: true, ...input }))
const email = () => field("Email", { name: "email", type: "email", autocomplete: "username" })
const name = () => field("Name", { name: "name" })
const password = (label, more) => field(label, { name: "password", type: "password", ...more })
const newPassword = () => password("Password of at least 10 characters", { autocomplete: "new-password" })
const form = (action, fields, submit) => {
  const problem = make("p", { role: "alert" })
  const onsubmit = (event) => {
    event.preventDefault()
    submit(Object.fromEntries(new FormData(event.target))).catch(({ message }) => problem.replaceChildren(message))
  }
  return make("form", { onsubmit }, ...fields, make("button", {}, action), problem)
}
const spend = (path) => (values) => call("POST", path, { link, ...values }).then(() => location.replace("/"))

const signIn = () => {
  const submit = (values) => call("POST", "/session", values).then(draw)
  show("Sign in", form("Sign in", [email(), password("Password", { autocomplete: "current-password" })], submit))
}

const tokenForm = (workspace) =>
  form("Make a personal token for " + workspace.name, [], async () => {
    const { token } = await call("POST", "/tokens?workspace=" + workspace.id, { kind: "personal", name: "Command line" })
    const command = "vera-agent init --url " + location.origin + " --token " + token
    show("Your token", note("It is shown only this once."), make("pre", {}, command))
  })

const attemptOf = ({ steps, artifacts }, index) =>
  make("section", {}, make("h2", {}, "Attempt " + (index + 1)),
    list(steps.map(({ status, title }) => status + ": " + title)),
    list(artifacts.map(({ name, path }) => make("a", { href: path }, name))))

const runsIn = async (path, cursor) => {
  const { items, nextCursor } = await call("GET", path + (cursor ? "&cursor=" + encodeURIComponent(cursor) : ""))
  return nextCursor ? [...items, ...(await runsIn(path, nextCursor))] : items
}

const pages = {
  async ""() {
    const { user, workspaces } = await call("GET", "/account")
    const signOut = form("Sign out", [], () => call("DELETE", "/session").then(draw))
    show("Signed in as " + user.email, ...workspaces.map(tokenForm), signOut)
  },
  setup: () => show("Set up this server", form("Become its owner", [email(), name(), newPassword()], spend("/setup"))),
  "password-reset": () => show("Set your password", form("Set it", [newPassword()], spend("/password-reset"))),
  async invitation() {
    const { email, role, workspaceName, hasAccount } = await call("POST", "/invitation", { link })
    if (hasAccount && (await call("GET", "/account")).user.email !== email) return signIn()
    const join = form("Join", hasAccount ? [] : [name(), newPassword()], spend("/invitation/accept"))
    show("Join " + workspaceName, note(email + " is invited as " + role + "."), join)
  },
  async w() {
    const at = (more) => "/" + kind + "/" + id + more + "?workspace=" + workspace
    const run = await call("GET", at(""))
    const runs = kind === "runs" ? [] : await runsIn(at("/runs") + "&limit=200")
    show(run.name + ": " + run.status,
      note([run.environment, run.baseUrl, run.branch, run.commit].filter(Boolean).join(", ")),
      make("pre", {}, run.reason ?? run.result?.message ?? run.message),
      ...(run.result?.attempts ?? []).map(attemptOf),
      list(runs.map(({ url, name, status }) => make("a", { href: url }, name + ": " + status))))
    if (!run.finishedAt) setTimeout(draw, 2000)
  }
}

const draw = async () => {
  try {
    await pages[page]()
  } catch ({ code, message }) {
    if (code !== "unauthenticated") show("This page cannot be shown", note(message))
    else if (!(await call("GET", "/setup")).needsSetup) signIn()
    else show("This server has no owner yet", note("Open the link that vera-server printed when it started."))
  }
}
draw()
`
