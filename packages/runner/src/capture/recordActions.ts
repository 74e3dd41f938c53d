import { type Environment, originHeaders, VeraError } from "@vera/core"
import type { Session } from "@vera/core/steps"
import type { BrowserContext, Page } from "playwright-core"
import { HeaderInjector } from "../browser/HeaderInjector.ts"
import { contextOptions } from "../driver/contextOptions.ts"
import { launchBrowser } from "../driver/launchBrowser.ts"
import { loadPlaywright } from "../driver/loadPlaywright.ts"
import { restoreSession } from "../roles/restoreSession.ts"
import { reasonOf } from "../steps/StepFailed.ts"
import { defaultTestIdAttribute } from "../steps/target/toLocator.ts"

export interface RecordSetting {
  readonly url: string
  readonly environment: Environment
  /** By name, the values of the environment's secrets. */
  readonly secrets: Readonly<Record<string, string>>
  readonly session?: Session | undefined
  /** Ends the recording, as closing the browser does. */
  readonly signal?: AbortSignal | undefined
  /** Acts on the page in a person's place, without a window. The recording ends when it is done. */
  readonly drive?: ((page: Page) => Promise<void>) | undefined
  readonly onReady?: (() => void) | undefined
}

export interface RecordedActions {
  /** Playwright Test code for each action, in which the first tab is `page`. */
  readonly code: ReadonlyArray<string>
  /** All that password fields held. */
  readonly passwords: ReadonlyArray<string>
  /** Where the first tab ended, unless another was in use. */
  readonly endUrl: string | undefined
}

type Listener = (page: Page, action: { readonly name: string; readonly clickCount?: number }, code: string) => void

/** What Playwright's own tools record through. Unlike its `codegen` command, it writes no file. */
interface Recorder {
  _startRecording(
    options: { language: string },
    on: Record<"actionAdded" | "actionUpdated" | "signalAdded", Listener>
  ): Promise<void>
}

const binding = "__veraPassword"

/** Runs in the page. A field stays a password field after its "show" button has made it a text field. */
const watchPasswords = (name: string) => {
  const fields = new WeakSet<EventTarget>()
  const note = (event: Event) => {
    const [field] = event.composedPath()
    for (const it of document.querySelectorAll("input[type=password]")) fields.add(it)
    if (!(field instanceof HTMLInputElement)) return
    if (field.type === "password" || /password|one-time-code|cc-(number|csc)/.test(field.autocomplete))
      fields.add(field)
    if (fields.has(field) && event.type === "input") Reflect.get(window, name)(field.value)
  }
  for (const type of ["pointerdown", "focusin", "input"]) addEventListener(type, note, true)
}

const allClosed = (context: BrowserContext, signal: AbortSignal | undefined) =>
  new Promise<void>((resolve) => {
    const watch = (page: Page) => page.on("close", () => context.pages().length === 0 && resolve())
    context.pages().forEach(watch)
    context.on("page", watch).on("close", () => resolve())
    if (signal?.aborted) resolve()
    signal?.addEventListener("abort", () => resolve())
  })

/** Opens a browser, and records what is done in it until it is closed. Everything stays in memory. */
export const recordActions = async (setting: RecordSetting): Promise<RecordedActions> => {
  const { url, environment, session, drive } = setting
  const headers = originHeaders(environment, setting.secrets)
  const { browser, tap, close } = await launchBrowser("chromium", { headless: drive !== undefined })
  try {
    if (headers && tap) await new HeaderInjector(tap).use(headers)
    loadPlaywright().selectors.setTestIdAttribute(environment.testIdAttribute ?? defaultTestIdAttribute)
    const emulated = await contextOptions({ browser: "chromium", emulation: environment.emulate ?? {} })
    const context = await browser.newContext({ viewport: null, ...emulated })
    const passwords = new Set<string>()
    await context.exposeFunction(binding, (value: unknown) => void passwords.add(`${value}`))
    await context.addInitScript(watchPasswords, binding)
    const page = await context.newPage()
    if (session) await restoreSession(page, session)
    await page.goto(url).catch((cause) => {
      const message = `Cannot open ${new URL(url).origin}: ${reasonOf(cause).replace(/ at http.*/, "")}. Start the app first.`
      throw new VeraError({ code: "app_did_not_start", message })
    })

    const code: Array<string> = []
    let active = page
    let endUrl = page.url()
    page.on("framenavigated", () => (endUrl = page.url()))
    const replaceLast: Listener = (_, __, text) => void (text && code.splice(-1, 1, text))
    await (context as BrowserContext & Recorder)._startRecording(
      { language: "playwright-test" },
      {
        actionAdded: (on, { name, clickCount }, text) => {
          // Enter makes the browser click a form's button, and will again when the test runs.
          if (name === "click" && clickCount === 0 && code.at(-1)?.includes(".press(")) return
          // Closing the browser closes its tabs, which is no part of the test.
          if (name === "closePage" || (name === "navigate" && code.length === 0)) return
          if (text) [active, code[code.length]] = [on, text]
        },
        actionUpdated: replaceLast,
        signalAdded: replaceLast
      }
    )
    setting.onReady?.()
    await (drive ? drive(page) : allClosed(context, setting.signal))
    await (context as BrowserContext & { _stopRecording(): Promise<void> })._stopRecording().catch(() => {})
    return { code, passwords: [...passwords], endUrl: active === page ? endUrl : undefined }
  } finally {
    await close()
  }
}
