import { describe, expect, it, onTestFinished } from "vitest"
import { newGarden, proven } from "../morning/garden.ts"
import { serve } from "../queue/project.ts"
import { outcomeOf, useServer } from "../testServer.ts"
import { replies, startModelServer } from "./modelServer.ts"

const models = await startModelServer()
const server = useServer("embedded", { workers: 0, allowPrivate: models.host })

describe.each(["anthropic", "openai"])("a model of %s", (provider) => {
  const { text, cutOff, refused, limited, overloaded, spent, badKey } = replies[provider]
  const ok = text('{"ok":true}')
  const check = async (...script) => {
    const { api } = await server.workspace()
    const requests = await models.use(api, provider, ...script)
    const said = await api.ai.check().then(
      () => "works",
      ({ code, message }) => `${code}: ${message}`
    )
    return { said, requests, calls: requests.length }
  }

  it("is asked as its API documents, with nothing of the operator's", async () => {
    const own = {
      ANTHROPIC_CUSTOM_HEADERS: "x-own: operator",
      OPENAI_CUSTOM_HEADERS: "api-key: operator",
      OPENAI_ORG_ID: "operator"
    }
    Object.assign(process.env, own)
    onTestFinished(() => Object.keys(own).forEach((name) => void delete process.env[name]))
    const { said, requests } = await check(ok)
    const [{ path, headers, body }] = requests
    const schema = {
      type: "object",
      required: ["ok"],
      properties: { ok: { type: "boolean" } },
      additionalProperties: false
    }
    const user = { role: "user", content: expect.any(String) }
    expect([said, headers.authorization]).toEqual(["works", `Bearer ${models.key}`])
    expect(JSON.stringify(headers)).not.toContain("operator")
    expect({ path, ...body }).toEqual(
      provider === "anthropic"
        ? {
            ...{
              path: "/v1/messages",
              model: "a-model",
              max_tokens: 16_000,
              system: expect.any(String),
              messages: [user]
            },
            output_config: { format: { type: "json_schema", schema } }
          }
        : {
            ...{ path: "/chat/completions", model: "a-model", max_completion_tokens: 16_000 },
            messages: [{ role: "system", content: expect.any(String) }, user],
            response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } }
          }
    )
  })

  it("is asked again after a rate limit or an overload, but not without end", async () => {
    expect(await check(limited, overloaded, ok)).toMatchObject({ said: "works", calls: 3 })
    expect(await check(limited)).toMatchObject({ said: expect.stringMatching(/^ai_failed: .*rate limit/), calls: 3 })
  })

  it("is not asked again where waiting would not help", async () => {
    const late = { ...limited, headers: { "retry-after-ms": "", "retry-after": "3600" } }
    expect(await check(spent, ok)).toMatchObject({ said: expect.stringContaining("quota"), calls: 1 })
    expect(await check(late, ok)).toMatchObject({ said: expect.stringContaining("rate limit"), calls: 1 })
  })

  it("has a reply that was cut off or refused thrown away, however whole it looks", async () => {
    for (const reply of cutOff) expect((await check(reply)).said).toContain("cut off")
    for (const reply of refused) expect((await check(reply)).said).toContain("gave no answer")
  })

  it("may wrap its JSON in prose, and gets one more chance after prose alone", async () => {
    expect(await check(text('Here:\n```json\n{"ok":true}\n```'))).toMatchObject({ said: "works", calls: 1 })
    expect(await check(text("Sure!"), ok)).toMatchObject({ said: "works", calls: 2 })
    expect(await check(text('{"ok":"yes"}'))).toMatchObject({ said: expect.stringContaining("twice"), calls: 2 })
    expect((await check({ body: { status: "up" } })).said).toContain("not that of this API")
  })

  it("cannot have a rejected key quoted back, or sent on by a redirect", async () => {
    const { said } = await check(badKey(models.key))
    expect(said).toMatch(/rejected the workspace's AI key \(HTTP 401: .*\*\*\*\)/)
    const other = await serve(() => "")
    expect((await check({ status: 307, headers: { location: other.url }, body: "" })).said).toContain("HTTP 307")
    expect(other.requests).toEqual([])
  })
})

describe("a workspace's key", () => {
  it("is its own, is stored encrypted, and is never read back", async () => {
    const [{ api }, other] = [await server.workspace(), await server.workspace()]
    const requests = await models.use(api, "openai", replies.openai.text('{"ok":true}'))
    const stored = await server.query(
      "select it::text from model_keys it union all select it::text from audit_entries it"
    )
    expect(await api.ai.get()).toMatchObject({ settings: { provider: "openai", model: "a-model" } })
    expect(JSON.stringify([await api.ai.get(), stored, server.logs])).not.toContain(models.key)
    expect(await outcomeOf(other.api.ai.check())).toBe("ai_key_required")
    await api.ai.remove()
    expect([await outcomeOf(api.ai.check()), requests]).toEqual(["ai_key_required", []])
  })

  it("goes to no private address that the operator has not allowed", async () => {
    const [{ api }, , inner] = [await server.workspace(), await server.workspace(), await serve(() => "")]
    await api.ai.set({ provider: "openai", model: "m", key: models.key, baseUrl: inner.url })
    await expect(api.ai.check()).rejects.toThrow("private address")
    expect(inner.requests).toEqual([])
  })

  it("is taken as people paste it, but for no URL that would expose it", async () => {
    const { api } = await server.workspace()
    const set = (baseUrl, provider = "openai") =>
      api.ai.set({ provider, model: "m", key: ` ${models.key}\r\n`, baseUrl })
    expect((await set("https://ai.test/v1/chat/completions")).baseUrl).toBe("https://ai.test/v1")
    expect((await set("https://ai.test/v1/", "anthropic")).baseUrl).toBe("https://ai.test")
    for (const url of ["http://ai.test", "https://me:pw@ai.test", "https://ai.test?key=1", "ai.test"])
      expect(await outcomeOf(set(url))).toBe("invalid_request")
  })
})

it("lets a model choose among a repair's options, or none, and nothing else", async () => {
  const { api, projectId } = await server.workspace()
  const options = ["Pay", "Cancel"].map((text, at) => ({ tag: "button", text, xpath: `/button[${at + 1}]` }))
  const choose = async (...picks) => {
    await models.use(
      api,
      "anthropic",
      ...picks.map((option) => replies.anthropic.text(JSON.stringify({ option, reason: "So." })))
    )
    return api.ai.choose({ projectId, locator: "#pay", was: { tag: "a", text: "Pay now" }, options })
  }
  expect(await choose(0)).toEqual({ xpath: "/button[1]", reason: "So." })
  expect((await choose(7, -1)).xpath).toBeNull()
  expect(await outcomeOf(choose(0.5))).toBe("ai_failed")
})

it("has the model's choice proved where a repair abstained, and lets the refusal stand if it chooses none", async () => {
  const question = { locator: "pay", was: { tag: "a" }, options: [{ tag: "button", xpath: "/button[1]" }] }
  const abstained = { outcome: "refused", reason: "ambiguous", message: "Several could be it.", question }
  const repairWith = async (reply) => {
    const garden = await newGarden(server)
    const { api } = garden
    if (reply) await models.use(api, "openai", reply)
    await api.repairs.propose({ runId: await garden.fail(await garden.passing()) })
    const { repairId } = await garden.prove(abstained)
    const answered = async () => {
      const repair = await api.repairs.wait({ repairId, timeoutMs: 50 })
      return repair.status === "proving" && repair.refusal ? answered() : repair
    }
    return { ...garden, repair: await answered() }
  }
  const pick = (option) => replies.openai.text(JSON.stringify({ option, reason: "So." }))
  const [chosen, ...others] = await Promise.all([pick(0), pick(-1), replies.openai.spent, undefined].map(repairWith))
  expect(await chosen.prove(proven([{ kind: "model", message: "A model chose the element." }]))).toMatchObject({
    ...{ status: "staged", needsPerson: true },
    work: { choices: [{ locator: "pay", xpath: "/button[1]" }] }
  })
  expect(others.map(({ repair }) => `${repair.status}: ${repair.refusal.message}`)).toEqual([
    "refused: Several could be it. The model chose none either: So.",
    expect.stringMatching(/^refused: Several could be it. The model could not be asked.*quota/),
    "refused: Several could be it."
  ])
})
