import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { strToU8, zipSync } from "fflate"
import { expect, test } from "./fixtures.ts"

const mark = "localStorage.setItem('ran', 'yes')"
const markup = `<img src=x onerror="${mark}"><script>${mark}</script>`

/** A trace of a page that is full of script, and that embeds `elsewhere`. */
const traceOf = (elsewhere: string) => {
  const [callId, pageId, snapshotName] = ["call@1", "page@1", "after@call@1"]
  const body = [
    ["H1", {}, "A recorded page"],
    ["SCRIPT", {}, mark],
    ["IMG", { src: `${elsewhere}/picture`, onerror: mark }],
    ["IFRAME", { srcdoc: markup }],
    ["IFRAME", { __playwright_src__: elsewhere }],
    ["svg", { onload: mark }, ["script", {}, mark]]
  ]
  const viewport = { width: 800, height: 600 }
  const snapshot = { callId, snapshotName, pageId, frameId: "frame@1", frameUrl: elsewhere, viewport, timestamp: 2 }
  const events = [
    { type: "context-options", version: 7, origin: "library", browserName: "chromium", title: markup, options: {} },
    { type: "before", callId, pageId, startTime: 1, class: "Frame", method: "click", apiName: "The step", params: {} },
    { type: "after", callId, endTime: 3, afterSnapshot: snapshotName },
    {
      type: "frame-snapshot",
      snapshot: { ...snapshot, html: ["HTML", {}, ["BODY", {}, ...body]], resourceOverrides: [], isMainFrame: true }
    }
  ]
  return zipSync({
    "trace.trace": strToU8(events.map((it) => JSON.stringify(it)).join("\n")),
    "resources/code.js": strToU8(mark)
  })
}

test("names, messages, files and traces run no script, and the viewer cannot reach the API", async ({
  page,
  context,
  project: { api, projectId }
}) => {
  const requests: Array<string | undefined> = []
  const other = createServer((request, response) => void response.end(`${requests.push(request.url)}`))
  await once(other.listen(0, "127.0.0.1").unref(), "listening")
  const files = [
    { kind: "attachment", name: "page.html", contentType: "text/html", bytes: strToU8(markup) },
    {
      kind: "screenshot",
      name: "page.svg",
      contentType: "image/svg+xml",
      bytes: strToU8(`<svg xmlns="http://www.w3.org/2000/svg" onload="${mark}"/>`)
    },
    {
      kind: "trace",
      name: "trace.zip",
      contentType: "application/zip",
      bytes: traceOf(`http://127.0.0.1:${(other.address() as AddressInfo).port}`)
    }
  ] as const
  const attempts = [
    { durationMs: 1, steps: [], artifacts: files.map(({ bytes: _, ...it }) => ({ ...it, path: `javascript:${mark}` })) }
  ]
  const result = {
    kind: "playwright",
    status: "failed",
    message: markup,
    durationMs: 1,
    variants: [],
    attempts
  } as const
  const {
    runIds: [runId = ""]
  } = await api.suiteRuns.upload({ projectId, results: [{ testKey: markup, file: markup, name: markup, result }] })
  for (const { name, bytes } of files)
    await api.runs.attach({ runId, attempt: 0, name, content: new Blob([bytes.slice()]) })

  await page.goto(`${(await api.runs.get({ runId })).url}?view=files`)
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup)
  for (const name of ["page.html", "page.svg"]) {
    const file = await page.request.get(`${await page.getByRole("link", { name }).getAttribute("href")}`)
    expect(file.headers()).toMatchObject({
      "content-disposition": expect.stringMatching(/^attachment/),
      "content-security-policy": expect.stringMatching(/^sandbox;/)
    })
  }

  const [viewer] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Open trace" }).click()
  ])
  await viewer.getByRole("treeitem", { name: "The step" }).click()
  await viewer.getByRole("tab", { name: "After" }).click()
  const heading = viewer.frameLocator(".snapshot-visible").getByRole("heading", { name: "A recorded page" })
  await expect(heading).toBeVisible()

  // As if a trace had got a script to run after all, in its snapshot or in the viewer.
  for (const element of [heading, viewer.locator("#root")]) {
    const reach = await element.evaluate(async () => {
      const outcome = (attempt: Promise<unknown>) =>
        attempt.then(
          () => "reached",
          () => "refused"
        )
      const frame = Object.assign(document.createElement("iframe"), { src: `${origin}/healthz` })
      await new Promise((loaded) => document.body.appendChild(frame).addEventListener("load", loaded))
      const trace = new URL(top?.location.href ?? "").search
      const script = Object.assign(document.createElement("script"), {
        src: `${origin}/trace-viewer/file/resources/code.js${trace}`
      })
      return {
        api: await outcome(fetch(`${origin}/api/v1/account`, { headers: { "x-pw-serviceworker": "skip" } })),
        script: await outcome(
          new Promise((onload, onerror) => document.body.append(Object.assign(script, { onload, onerror })))
        ),
        frame: frame.contentDocument,
        window: open(`${origin}/healthz`),
        opener: top?.opener
      }
    })
    expect(reach).toEqual({ api: "refused", script: "refused", frame: null, window: null, opener: null })
  }
  expect(await viewer.evaluate(() => localStorage.getItem("ran"))).toBeNull()
  expect(requests).toEqual([])
  other.close()
})
