import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { createRequire } from "node:module"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { Secrets } from "@vera/catalog/inside"
import { createRunner, findChromium, shareArtifacts } from "@vera/runner"
import { chromium } from "playwright-core"
import { afterAll, describe, expect, it } from "vitest"
import { contentsOf, leaks } from "./leaks.ts"
import { click, fill, goto, heading, password, startSite } from "./site.ts"

const scratch = mkdtempSync(join(tmpdir(), "vera-evidence-"))
const site = await startSite()
const { path } = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })
const browser = await chromium.launch({ executablePath: path })
const page = await browser.newPage({ viewport: { width: 640, height: 480 } })

afterAll(async () => {
  await browser.close()
  site.close()
  rmSync(scratch, { recursive: true, force: true })
})

const run = async (steps, options = {}) => {
  const folder = join(mkdtempSync(join(scratch, "run")), "artifacts")
  await using runner = createRunner({ baseUrl: site.url, page, evidence: "always", artifactsDir: folder, ...options })
  const result = await runner.run(steps)
  const { artifacts } = result.attempts.at(-1)
  const pathOf = (kind) => artifacts.findLast((it) => it.kind === kind).path
  return { result, folder, artifacts, pathOf }
}
const done = { action: "expect", target: { css: "#done" }, visible: true }
const echo = [goto("/echo"), fill("Word", password), click("Continue"), done]
const wrong = { action: "expect", target: { css: "#done" }, text: "Something else", timeoutMs: 200 }
const kindsOf = (artifacts) => artifacts.map((it) => it.kind).sort()

/** Playwright's own viewer, served by its own command. */
const inViewer = async (trace, use) => {
  const cli = join(dirname(createRequire(import.meta.url).resolve("playwright-core")), "cli.js")
  const viewer = spawn(process.execPath, [cli, "show-trace", "--host", "127.0.0.1", "--port", "0", trace], {
    env: { ...process.env, PWTEST_UNDER_TEST: "1" }
  })
  const tab = await browser.newPage()
  try {
    let said = ""
    while (!/http:\S+\s/.test(said)) said += await once(viewer.stdout, "data")
    await tab.goto(/http:\S+/.exec(said)[0])
    await use(tab)
  } finally {
    viewer.kill()
    await tab.close()
  }
}

describe("the evidence of a step test", () => {
  it("has a picture of each step, a video that plays and a trace that opens, and no secret in any byte", async () => {
    const { result, folder, artifacts, pathOf } = await run([...echo, wrong])
    expect(artifacts.map((it) => it.name)).toEqual([
      "step-01.png",
      "step-02.png",
      "step-03.png",
      "step-04.png",
      "step-05-failed.png",
      "video.webm",
      "trace.zip"
    ])
    expect(leaks([password, ...site.state.issued], result, folder)).toEqual([])
    expect(result.attempts[0].failure.seen).toContain("Theme: dark")

    await page.goto(`${site.url}/page`)
    const played = await page.evaluate(
      async (base64) => {
        const video = Object.assign(document.createElement("video"), {
          muted: true,
          playbackRate: 16,
          src: `data:video/webm;base64,${base64}`
        })
        await video.play()
        video.playbackRate = 16
        await new Promise((resume, fail) => Object.assign(video, { onended: resume, onerror: fail }))
        return [video.videoWidth, video.videoHeight, video.duration > 2]
      },
      readFileSync(pathOf("video"), "base64")
    )
    expect(played).toEqual([640, 480, true])

    await inViewer(pathOf("trace"), async (tab) => {
      await tab.getByRole("treeitem", { name: /Something else/ }).click()
      const title = tab.frameLocator("iframe.snapshot-visible").getByRole("heading", { name: "Echo" })
      await expect
        .poll(() => title.evaluate((it) => getComputedStyle(it).color), { timeout: 20_000 })
        .toBe("rgb(1, 2, 3)")
      for (const [name, text] of [
        ["Network", "key?access_token=***"],
        ["Console", "with *** *** ***"],
        ["Errors", "Something else"]
      ]) {
        await tab.getByRole("tab", { name }).click()
        await tab.getByRole("tabpanel", { name }).getByText(text).first().waitFor()
      }
    })
  })

  it("is kept only of the attempt that failed, which is not played again", async () => {
    const passed = await run(echo, { evidence: "failures" })
    expect([passed.result.status, existsSync(passed.folder)]).toEqual(["passed", false])

    const { logins } = site.state
    const { result, folder, artifacts } = await run(
      { name: "Fails", steps: [...echo, wrong], cleanup: [goto("/")] },
      { evidence: "failures" }
    )
    expect(kindsOf(artifacts)).toEqual(["screenshot", "trace", "video"])
    expect(site.state.logins).toBe(logins + 1)
    expect(`${contentsOf(folder).find(([name]) => name.endsWith("trace.trace"))[1]}`).toContain('"Echo"')
    expect(leaks([password, ...site.state.issued], result, folder)).toEqual([])
  })

  it("masks a short password that is typed into the focused field", async () => {
    site.state.pages.typed = `<input type="password" oninput="p.textContent = 'Got ' + value"><p id="p"></p>`
    const focus = { action: "focus", target: { css: "input" } }
    const steps = [
      goto("/page?name=typed"),
      focus,
      { action: "type", text: "zq9x" },
      { ...wrong, target: { css: "p" } }
    ]
    const { result } = await run(steps, { evidence: "never" })
    expect(result.attempts[0].failure.seen).toContain("Got ***")
  })

  it("of HTTP steps alone is a trace", async () => {
    const post = { action: "http", method: "POST", url: "/login", form: { password } }
    const key = {
      action: "http",
      url: "/key",
      auth: { username: "ann", password: "basic-word" },
      store: { key: "json.apiKey", label: "json.label" }
    }
    const { result, folder, artifacts, pathOf } = await run([post, key], { page: undefined })
    expect([kindsOf(artifacts), result.values]).toEqual([["trace"], { label: "Main key" }])
    expect(leaks([password, "basic-word", ...site.state.issued], result, folder)).toEqual([])
    await inViewer(pathOf("trace"), (tab) => tab.getByRole("treeitem", { name: "http POST /login" }).waitFor())
  })

  it("gives the same pictures for different secrets, though the page is as it was", async () => {
    const picturesOf = async (secret, token, note) => {
      site.state.pages.inner = `<p>In a frame: ${secret}</p><p>Beside it</p>`
      site.state.pages.shown = `<style>* { outline: none; caret-color: transparent } q::after { content: "${secret}" }</style>
        <h1>${note}</h1><p>Key: <b>${secret.slice(0, 4)}</b>${secret.slice(4)} and more</p><p><q></q></p><p>${token}</p>
        <label>Spaced <input oninput="value = value.split('').join(' ')"></label><textarea>${secret}</textarea>
        <div id="host"></div><iframe src="/page?name=inner"></iframe><script>host.attachShadow({ mode: "open" }).append("${secret}")</script>`
      const untouched = { action: "expect", target: { css: "textarea" }, value: "{{secret.KEY}}" }
      // The token is on the screen before anything says that it is one.
      const late = { action: "http", url: "/", headers: { "x-auth-token": token } }
      const { result, pathOf, folder } = await run(
        [goto("/page?name=shown"), fill("Spaced", "{{secret.KEY}}"), untouched, late],
        { secrets: { KEY: secret } }
      )
      expect(result.status).toBe("passed")
      const frames = contentsOf(folder).filter(([name]) => name.endsWith(".jpeg"))
      const video = readFileSync(pathOf("video"))
      return [readFileSync(pathOf("screenshot")), frames.at(-1)[1], video.subarray(-1500)].map((it) =>
        it.toString("base64")
      )
    }
    const first = await picturesOf("iiiillll1111", "iiii-llll-iiii", "Keys")
    const isSame = (pictures) => pictures.map((it, index) => it === first[index])
    expect(isSame(await picturesOf("WWWWMMMM0000", "WWWW-MMMM-WWWW", "Keys"))).toEqual([true, true, true])
    expect(isSame(await picturesOf("iiiillll1111", "iiii-llll-iiii", "Other")).slice(0, 2)).toEqual([false, false])
  })

  it("has no picture of a secret that will not keep still", async () => {
    site.state.pages.moving = `<p id="p">the-moving-secret</p><script>let x = 0; setInterval(() => (p.style.paddingTop = x++ / 9 + "px"), 1)</script>`
    const { artifacts } = await run([goto("/page?name=moving")], { secrets: { KEY: "the-moving-secret" } })
    expect(kindsOf(artifacts)).toEqual(["trace"])
  })

  it("has the screenshots and the text downloads that steps ask for", async () => {
    site.state.pages.file = `<h1 style="width: 200px; height: 50px">Files</h1><a download="keys.txt" href="data:,key is the-file-secret">Save</a>`
    const shot = { action: "screenshot", name: "../title", target: { role: "heading" } }
    const { artifacts, pathOf } = await run(
      [goto("/page?name=file"), heading("Files"), shot, { action: "download", target: { text: "Save" } }],
      { secrets: { KEY: "the-file-secret" } }
    )
    const png = readFileSync(artifacts.find((it) => it.name === "title.png").path)
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([200, 50])
    expect(readFileSync(pathOf("attachment"), "utf8")).toBe("key is ***")
  })
})

describe("the artifacts of a Playwright test", () => {
  const record = async (act) => {
    const [raw, folder] = [mkdtempSync(join(scratch, "raw")), mkdtempSync(join(scratch, "shared"))]
    const context = await browser.newContext({ baseURL: site.url, viewport: { width: 640, height: 480 } })
    await context.tracing.start({ screenshots: true, snapshots: true })
    const tab = await context.newPage()
    const notes = await act(tab)
    await tab.screenshot({ path: join(raw, "shot.png") })
    await context.tracing.stop({ path: join(raw, "trace.zip") })
    await context.close()
    const attachments = [
      { name: "screenshot", contentType: "image/png", path: join(raw, "shot.png") },
      { name: "error-context.md", contentType: "text/markdown", base64: Buffer.from(notes).toString("base64") },
      { name: "dump.bin", contentType: "application/octet-stream", base64: "AAEC" },
      { name: "trace", contentType: "application/zip", path: join(raw, "trace.zip") }
    ]
    return { raw, folder, attachments, ...shareArtifacts(attachments, { redactor: new Secrets([]), folder }) }
  }

  it("are shared without their secrets, and without the pictures that may show one", async () => {
    const { raw, folder, artifacts, withheld, attachments } = await record(async (tab) => {
      await tab.goto("/echo")
      await tab.getByLabel("Word").fill(password)
      const notes = await tab.locator("body").ariaSnapshot()
      await tab.getByText("Continue").click()
      await tab.locator("#done").click()
      return notes
    })
    const secrets = [password, ...site.state.issued]
    expect(leaks(secrets, "", raw)).not.toEqual([])
    expect(leaks(secrets, artifacts, folder)).toEqual([])
    expect(withheld).toEqual(["screenshot.png", "dump.bin"])
    expect(contentsOf(folder).filter(([name]) => /jpe?g|png|webp/.test(name))).toEqual([])
    await inViewer(join(folder, "trace.zip"), async (tab) => {
      await tab.getByRole("treeitem", { name: /#done/ }).click()
      await tab.frameLocator("iframe.snapshot-visible").getByText("Theme: dark").waitFor()
    })

    const alone = mkdtempSync(join(scratch, "shared"))
    const shared = shareArtifacts(attachments.slice(0, 2), { redactor: new Secrets([]), folder: alone })
    expect([shared.withheld, leaks(secrets, shared, alone)]).toEqual([["screenshot.png"], []])
  })

  it("keep their pictures when the trace shows that no secret reached the page", async () => {
    const { artifacts } = await record(async (tab) => {
      await tab.goto("/")
      return "Nothing here"
    })
    expect(artifacts.map((it) => it.name)).toEqual(["screenshot.png", "error-context.md", "trace.zip"])
  })
})
