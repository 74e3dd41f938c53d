import { gzipSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { runnerFor, startSite } from "./stage.ts"

const [site, other] = await Promise.all([startSite(), startSite("localhost")])
const run = runnerFor(site, undefined)
const http = (url, more) => ({ action: "http", url, ...more })
const set = (variables) => ({ action: "set", variables })
const redirect = (status, location, headers) =>
  site.serve((response) => response.writeHead(status, { location, ...headers }).end())
const json = (value) => site.serve((response) => response.end(JSON.stringify(value)))
/** What the site got from a step. */
const sent = async (step, setting) => {
  const { failure, values } = await run([{ ...step, store: { got: "json" } }], setting)
  expect(failure).toBeUndefined()
  return values.got
}

describe("HTTP steps", () => {
  const odd = 'a&b=c/d?"e" {{f}} é'
  const variables = { odd, n: 3 }

  it("keep a value a value in a URL and in each kind of body", async () => {
    const post = (more) => sent(http("/echo", { method: "post", ...more }), { variables })
    const { url } = await sent(http("{{baseUrl}}/echo?a={{odd}}", { query: { b: ["{{odd}}", "{{n}}"] } }), {
      variables
    })
    expect([...new URL(url, site.url).searchParams]).toEqual([
      ["a", odd],
      ["b", odd],
      ["b", "3"]
    ])
    expect(JSON.parse((await post({ json: { a: "{{odd}}", n: "{{n}}", t: "\\{{n}}{{n}}" } })).body)).toEqual({
      a: odd,
      n: 3,
      t: "{{n}}3"
    })
    expect(new URLSearchParams((await post({ form: { a: "{{odd}}" } })).body).get("a")).toBe(odd)
    const raw = await post({
      headers: { "Content-Type": "application/json" },
      body: '{"a":"x{{odd}}","n":{{n}},"b":{{odd}}}'
    })
    expect(JSON.parse(raw.body)).toEqual({ a: `x${odd}`, n: 3, b: odd })
    const { body, headers } = await post({ multipart: { a: "{{odd}}", f: { file: { name: "f.txt", text: "hi" } } } })
    const form = await new Response(body, { headers: { "content-type": headers["content-type"] } }).formData()
    expect([form.get("a"), await form.get("f").text()]).toEqual([odd, "hi"])
  })

  it("keep every digit of an id that is too long for a number", async () => {
    const order = (id) => site.serve((response) => response.end(`{"note":"\\" ${id}","id":${id},"share":0.${id}}`))
    const [first, next] = [order("9007199254740993"), order("9007199254740992")]
    const made = http(first, {
      store: { id: "json.id", share: "body.share" },
      expect: { json: { id: { type: "number" } } }
    })
    const isSame = { expect: { json: { id: "{{id}}" } } }
    const { values, failure } = await run([made, http(first, isSame), http(next, isSame)])
    expect([values, failure?.step]).toEqual([{ id: "9007199254740993", share: expect.closeTo(0.9) }, 2])
  })

  it("send no header and climb no path that a value would make", async () => {
    const before = site.requests.length
    const { failure } = await run([http("/echo", { headers: { a: "{{v}}" } })], { variables: { v: "1\r\nAdmin: yes" } })
    expect(failure.message).toMatch(/line break/)
    await expect(run([http("/users/{{v}}/x")], { variables: { v: ".." } })).rejects.toThrow(/cannot be a part/)
    expect(site.requests.length).toBe(before)
  })

  it("follow redirects as a browser does, with cookies and without credentials for other origins", async () => {
    const post = (url) => sent(http(url, { method: "POST", body: "x", auth: { username: "a", password: "b" } }))
    const home = await post(redirect(302, "/echo", { "set-cookie": "sid=1; Path=/" }))
    expect(home).toMatchObject({ method: "GET", body: "", headers: { cookie: "sid=1", authorization: "Basic YTpi" } })
    const away = await post(redirect(307, `${other.url}/echo`, { "set-cookie": "sid=1; Path=/" }))
    expect([away.method, away.body, away.headers.cookie, away.headers.authorization]).toEqual([
      "POST",
      "x",
      undefined,
      undefined
    ])
    const loop = site.serve((response, { url }) => response.writeHead(302, { location: url }).end())
    expect((await run([http(loop)])).failure.message).toMatch(/more than 20/)
    expect(
      (await run([http(loop, { followRedirects: false, expect: { status: 302, headers: { Location: loop } } })]))
        .failure
    ).toBeUndefined()
  })

  it("start from a session's cookies and hand back the new ones", async () => {
    const cookie = {
      name: "a",
      value: "1",
      domain: "127.0.0.1",
      path: "/",
      expires: -1,
      httpOnly: true,
      secure: false,
      sameSite: "Lax"
    }
    const cookies = [cookie, { ...cookie, name: "old", expires: 5 }, { ...cookie, name: "deep", path: "/deep" }]
    const steps = [
      http(redirect(302, "/echo", { "set-cookie": ["b=2; Path=/", "c=3; Domain=example.com"] }), {
        expect: { json: { "headers.cookie": "a=1; b=2" } }
      })
    ]
    const { failure, session } = await run(steps, { session: { cookies, origins: [] } })
    expect([failure, session.cookies.map(({ name }) => name)]).toEqual([undefined, ["a", "deep", "b"]])
  })

  it("refuse a secret for another origin, after a redirect too", async () => {
    const before = other.requests.length
    for (const url of [`${other.url}/echo`, redirect(307, `${other.url}/echo`)])
      await expect(
        run([http(url, { headers: { "x-key": "{{secret.KEY}}" } })], { secrets: { KEY: "k" } })
      ).rejects.toMatchObject({ code: "secret_refused" })
    expect(other.requests.length).toBe(before)
  })

  it("go through a proxy", async () => {
    const { url } = await sent(http("/echo"), { proxy: other.url })
    expect([url, other.requests.at(-1).url]).toEqual([`${site.url}/echo`, url])
  })

  it("fail on an error status, a silent server, a body that is not JSON and one that is too large", async () => {
    const failureOf = async (...step) => (await run([http(...step)])).failure
    expect(await failureOf("/gone")).toMatchObject({ kind: "request", seen: "404 Not found" })
    expect(
      (
        await failureOf(
          site.serve(() => {}),
          { timeoutMs: 50 }
        )
      ).message
    ).toMatch(/no whole response came within 50 ms/)
    expect((await failureOf(site.serve("<p>"), { expect: { json: { a: { exists: false } } } })).message).toMatch(
      /not JSON/
    )
    const zipped = (body) =>
      site.serve((response) => response.setHeader("content-encoding", "gzip").end(gzipSync(body, { level: 1 })))
    expect(await failureOf(zipped('\ufeff{"a":1}'), { expect: { json: { a: 1 } } })).toBeUndefined()
    expect((await failureOf(zipped(Buffer.alloc(33 * 1024 * 1024)))).message).toMatch(/larger than 32 MB/)
  })
})

describe("matchers", () => {
  const path = json({
    n: 5,
    text: "Hello",
    none: null,
    list: [{ id: 1, tag: "a" }, { id: 2 }],
    "a.b": true,
    slow: `${"a".repeat(60)}!`
  })
  it.each([
    ["n", 5, "5"],
    ["n", { gt: 4, lte: 5 }, { lt: 5 }],
    ["n", { oneOf: [4, 5] }, { not: { type: "number" } }],
    ["text", { equals: "hello", ignoreCase: true }, "hello"],
    ["text", { regex: "^H", length: 5 }, { length: { gt: 5 } }],
    ["none", null, { exists: false }],
    ["absent", { exists: false }, null],
    ["absent", { truthy: false }, { schema: {} }],
    ["list[-1]", { equals: { id: 2 } }, { equals: {} }],
    ["list[0]", { contains: { id: 1 } }, { contains: { id: 2 } }],
    ["list", { contains: { id: 2 } }, { contains: { id: 3 } }],
    ["list", [{ type: "object" }, { truthy: true }], [{ type: "object" }]],
    ["list.length", 2, 3],
    ['$["a.b"]', true, "true"],
    ["constructor", { exists: false }, { exists: true }],
    ["$", { schema: { required: ["n"] } }, { schema: { properties: { n: { type: "string" } } } }]
  ])("%s is %j and not %j", async (at, right, wrong) => {
    const { failure } = await run([right, wrong].map((matcher) => http(path, { expect: { json: { [at]: matcher } } })))
    expect(failure).toMatchObject({ kind: "assertion", step: 1 })
  })

  it("a regular expression that would never end fails its step", async () =>
    expect(
      (await run([http(path, { expect: { json: { slow: { not: { regex: "^(a+)+$" } } } } })])).failure.message
    ).toMatch(/Simplify/))
})

describe("variables and groups", () => {
  it("the run's override the environment's, which override the test's", async () => {
    const test = {
      variables: { a: 1, b: 1, c: 1, d: "{{b}}{{c}}" },
      steps: [set({ all: "{{a}} {{b}} {{c}} {{ d }}" })]
    }
    const { values } = await run(test, { environment: { variables: { b: "{{a}}", c: "2" } }, variables: { c: 3 } })
    expect(values).toEqual({ all: "1 {{a}} 3 {{a}}3" })
  })

  it("unique values hold for an attempt, and fresh ones for one use", async () => {
    const steps = [
      set({
        a: ["{{unique}}", "{{unique.email}}", "{{fresh.uuid}}"],
        b: ["{{unique}}", "{{unique.email}}", "{{fresh.uuid}}"],
        at: "{{now.ms}}"
      })
    ]
    const [{ values }, again] = [await run(steps), await run(steps)]
    expect(values.a.map((value, index) => value === values.b[index])).toEqual([true, true, false])
    expect(again.values.a[0]).not.toBe(values.a[0])
    expect(values.at).toBeCloseTo(Date.now(), -5)
  })

  it("a group's parameters are its own, and what it sets is the test's", async () => {
    const groups = {
      outer: {
        params: { who: null, hi: "Hi {{who.name}}" },
        steps: [{ action: "use", group: "inner" }, set({ said: "{{hi}}", who: "changed" })]
      },
      inner: { steps: [set({ inner: "{{who}}" })] }
    }
    const branch = {
      action: "if",
      condition: { variable: { said: "Hi Ann" } },
      steps: [set({ after: "{{who}}" })],
      else: [http("/gone")]
    }
    const { values, steps } = await run({
      variables: { who: "top" },
      groups,
      steps: [{ action: "use", group: "outer", with: { who: { name: "Ann" } } }, branch]
    })
    expect(values).toEqual({ inner: "top", said: "Hi Ann", after: "top" })
    expect(steps.map(({ path, depth }) => `${depth} ${path.join(".")}`)).toEqual([
      ...["0 steps.0", "1 groups.outer.steps.0", "2 groups.inner.steps.0", "1 groups.outer.steps.1"],
      ...["0 steps.1", "1 steps.1.steps.0"]
    ])
  })

  it("a stored secret is in no outcome", async () => {
    const steps = [
      http(json({ key: "s3cr3t-key" }), { store: { key: "json.key" }, secret: true }),
      http("/echo?k={{key}}", { expect: { text: "x" } })
    ]
    const outcome = await run(steps)
    expect(site.requests.at(-1).url).toContain("s3cr3t-key")
    expect(JSON.stringify(outcome)).not.toContain("s3cr3t")
  })

  it("clean-up runs after a failure, and its own failure fails the test", async () => {
    const made = http(json({ id: 7 }), { store: { id: "json.id" }, expect: { status: 201 } })
    const failed = await run({
      steps: [made, set({ more: 1 })],
      cleanup: [http("/echo?{{more}}"), http("/echo?id={{id}}")]
    })
    expect([failed.failure.step, site.requests.at(-1).url]).toEqual([0, "/echo?id=7"])
    expect((await run({ steps: [http("/echo")], cleanup: [http("/gone")] })).failure).toMatchObject({ step: 1 })
  })

  it("steps can be repeated, retried and tried", async () => {
    let calls = 0
    const third = site.serve((response) => response.writeHead(++calls < 3 ? 503 : 200).end())
    const { failure, values } = await run([
      { action: "repeat", times: 3, as: "pass", steps: [set({ last: "{{pass}}" })] },
      { action: "retry", steps: [http(third)] },
      { action: "try", steps: [http("/gone")], else: [set({ caught: true })] },
      { action: "fail", message: "Enough" }
    ])
    expect([failure.message, values, calls]).toEqual(["Enough", { pass: 2, last: 2, caught: true }, 3])
  })

  it("a loop is not skipped for a count that is no number", async () => {
    for (const n of ["", null, []])
      expect(
        (await run([{ action: "repeat", times: "{{n}}", steps: [] }], { variables: { n } })).failure.message
      ).toMatch(/number/)
  })

  it("a variable that is empty is not found in every text", async () => {
    const steps = [http("/echo", { expect: { text: { contains: "{{order}}" } } })]
    expect((await run(steps, { variables: { order: "" } })).failure.message).toMatch(/any text would pass/)
  })

  it("a status is also text", async () =>
    expect((await run([http("/gone", { expect: { status: { not: { contains: "40" } } } })])).failure).toBeDefined())

  it("a secret that a step fails to find is not shown with the rest of the response", async () => {
    const plain = site.serve((response) => response.end("s3cr3t-key"))
    const { failure } = await run([
      ...[json({ key: "s3cr3t-two" }), plain].map((url) =>
        http(url, { store: { key: "json.kye" }, secret: true, soft: true })
      ),
      http("/echo?s3cr3t-two", { expect: { text: "x" } })
    ])
    expect(JSON.stringify(failure)).not.toContain("s3cr3t")
    expect(JSON.stringify(await run([http(plain, { store: { key: "json.key" }, secret: true })]))).not.toContain(
      "s3cr3t"
    )
  })

  it("a session cookie that is stored goes to no other origin", async () => {
    const login = http(redirect(302, "/echo", { "set-cookie": "sid=a1b2c3d4e5; HttpOnly" }))
    const steps = (url) => [
      login,
      { action: "store", from: "cookie", name: "sid", as: "sid" },
      http(`${url}/echo?{{sid}}`)
    ]
    expect((await run(steps(site.url))).failure).toBeUndefined()
    await expect(run(steps(other.url))).rejects.toMatchObject({ code: "secret_refused" })
  })

  it("soft steps let the test go on, and still fail it in few words", async () => {
    const soft = Array.from({ length: 8 }, () => http("/gone", { soft: true }))
    const { failure, values } = await run([...soft, set({ reached: true })])
    expect([failure.step, failure.message.split("\n").at(-1), values]).toEqual([0, "And 5 more.", { reached: true }])
  })

  it("a test that cannot run sends nothing", async () => {
    const before = site.requests.length
    await expect(run([])).rejects.toMatchObject({ code: "steps_invalid" })
    await expect(run([http("/echo"), http("/{{nope}}")])).rejects.toMatchObject({ code: "variable_missing" })
    await expect(run([http("/echo"), http("/{{secret.A}}")], { environment: { secrets: ["A"] } })).rejects.toThrow(
      /"A" has no value/
    )
    expect(site.requests.length).toBe(before)
  })
})
