import { gzipSync } from "node:zlib"
import { pagesArtifact } from "@vera/core/radar"
import { newProject, resultOf } from "../queue/project.ts"

const box = { x: 0, y: 0, width: 80, height: 20 }

/** A page with a heading, and a button for each test id. */
export const pageOf = (pattern, ...testIds) => ({
  version: 1,
  pattern,
  url: pattern,
  digest: `${pattern} ${testIds}`,
  title: "Shop",
  elements: [
    { tag: "h1", within: "main", text: "Welcome", box },
    ...testIds.map((testId, at) => ({
      tag: "button",
      within: "main",
      testId,
      text: "Pay",
      box: { ...box, y: 40 + at }
    }))
  ],
  emptyLists: [],
  picture: { name: `${pattern.slice(1)}.png`, width: 800, height: 600 }
})

export const paying = (testId = "pay") => [
  { action: "goto", url: "/cart" },
  { action: "click", target: { testId } },
  { action: "expect", target: { css: "h1" }, text: "Thanks" }
]

const fingerprint = { tag: "button", testId: "pay", text: "Pay" }
export const touches = {
  version: 1,
  elements: [{ locator: 'test id "pay"', site: "steps[1]", url: "/cart", fingerprint }],
  usualSymptoms: []
}

export const proven = (flags = []) => {
  const edit = { path: ["steps", 1, "target"], from: { testId: "pay" }, to: { testId: "checkout" } }
  const words = { before: "pay", after: "checkout", url: "/cart" }
  return {
    outcome: "proven",
    changes: [{ ...edit, ...words, was: fingerprint, now: fingerprint, confidence: 1, flags }]
  }
}

const symptoms = { nearMisses: [], pageErrors: [], consoleErrors: [], failedRequests: [] }
const failure = { kind: "target-missing", step: 1, message: "Not found", ...symptoms }
export const lostLocator = { attempts: [{ durationMs: 1, steps: [], artifacts: [], failure }] }

/** A project whose agent the test plays. */
export const newGarden = async (server) => {
  const project = await newProject(server)
  const { api, agent, leases, projectId, save, execute } = project
  /** Ends the next run as a scan that found `pages`, each with a picture of its digest. */
  const crawl = async (pages, { losesPages, ...more } = {}) => {
    const lease = await leases.take(0)
    const artifacts = pages.map(({ picture: { name } }) => ({
      kind: "screenshot",
      name,
      contentType: "image/png",
      path: ""
    }))
    const upload = (name, bytes) =>
      agent.leases.upload({ runId: lease.runId, token: lease.token, attempt: 0, name, content: new Blob([bytes]) })
    for (const { picture, digest } of pages) await upload(picture.name, digest)
    if (!losesPages) await upload(pagesArtifact, gzipSync(pages.map((it) => JSON.stringify(it)).join("\n")))
    const scan = { pageCount: 1, visitCount: 1, unreached: [], leftOut: [], blocked: [], lost: [], ...more }
    await leases.finish(
      lease,
      resultOf("passed", { kind: "scan", scan, attempts: [{ durationMs: 1, steps: [], artifacts }] })
    )
    return lease.work.job
  }
  return {
    ...project,
    async scan(pages, more?) {
      const { id: scanId } = await api.radar.scan({ projectId })
      const job = await crawl(pages, more)
      return { ...(await api.radar.wait({ scanId })), job }
    },
    changes: async (filter = {}) => (await api.radar.changes({ projectId, ...filter })).items,
    repairs: async (filter = {}) => (await api.repairs.list({ projectId, ...filter })).items,
    /** A saved test that has passed, and touched the button. */
    async passing(name = "Pays", more = {}) {
      const testId = await save(name, { steps: paying(), ...more })
      await api.runs.start({ testId })
      await execute("passed", { touches })
      return testId
    },
    async fail(testId) {
      const { id } = await api.runs.start({ testId })
      await execute("failed", lostLocator)
      return id
    },
    /** Ends the proof that is queued with `repair`. */
    async prove(repair = proven()) {
      const [{ id: repairId }] = (await api.repairs.list({ projectId, status: ["proving"] })).items
      const { work } = await execute("failed", { kind: "repair", repair })
      return { ...(await api.repairs.wait({ repairId })), repairId, work }
    }
  }
}
