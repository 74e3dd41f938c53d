import type { PlacedStep } from "@vera/core/steps"
import type { BrowserContext, ConsoleMessage, Dialog, Download, Page, Request, Response } from "playwright-core"
import { Traffic } from "../network/Traffic.ts"
import type { Teardown } from "../Teardown.ts"
import { ConsoleLog } from "./ConsoleLog.ts"
import { Dialogs } from "./Dialogs.ts"
import { Loading } from "./Loading.ts"
import { Problems } from "./Problems.ts"

/** The pages of one test, and what has happened in them. */
export class Tabs {
  /** The one that the test is turned to. */
  page: Page
  readonly context: BrowserContext
  readonly teardown: Teardown
  readonly problems = new Problems()
  readonly loading = new Loading()
  readonly dialogs = new Dialogs()
  readonly downloads: Array<Download> = []
  readonly traffic: Traffic
  readonly log: ConsoleLog
  /** In the order of the last visit. */
  readonly visited = new Set<Page>()
  readonly crashed = new Set<Page>()
  /** Something that ends the test, met between steps or beside one. */
  fault: unknown
  private readonly opened: Array<Page> = []
  private readonly hasDialogs: boolean

  constructor(first: Page, steps: ReadonlyArray<PlacedStep>, teardown: Teardown) {
    this.page = first
    this.context = first.context()
    this.teardown = teardown
    // Without a listener, Playwright dismisses dialogs with no call to this side.
    this.hasDialogs = steps.some(({ step }) => {
      const checks = step.action === "if" ? step.condition : step.action === "repeat" ? (step.while ?? {}) : step
      return step.action === "dialog" || "dialog" in checks
    })
    this.traffic = new Traffic(
      this,
      steps.some(({ step }) => step.action === "awaitRequest")
    )
    this.log = new ConsoleLog(steps.some(({ step }) => step.action === "store" && step.from === "console"))
    this.turnTo(first)
    this.context.on("page", this.adopt)
    teardown.add(() => this.context.off("page", this.adopt))
  }

  /** In the order of opening. */
  get open(): ReadonlyArray<Page> {
    return this.opened.filter((page) => !page.isClosed())
  }

  turnTo(page: Page): void {
    this.adopt(page)
    this.visited.delete(page)
    this.visited.add(page)
    this.page = page
  }

  private readonly adopt = (page: Page): void => {
    if (this.opened.includes(page)) return
    this.opened.push(page)
    const { onRequest, onAnswer } = this.loading
    const onResponse = (response: Response) => {
      this.problems.onResponse(response)
      onAnswer(response.request())
    }
    const onRequestFailed = (request: Request) => {
      this.problems.onRequestFailed(request)
      onAnswer(request)
    }
    const onPageError = (error: Error) => {
      this.problems.onPageError(error)
      this.log.add("pageerror", error.message)
    }
    const onConsole = (message: ConsoleMessage) => {
      this.problems.onConsole(message)
      this.log.add(message.type(), message.text(), message.location())
    }
    const onCrash = () => this.crashed.add(page)
    const onDownload = (download: Download) => this.downloads.push(download)
    const onDialog = (dialog: Dialog) => {
      const refused = this.dialogs.answer(dialog)
      this.fault ??= refused
    }
    page.on("pageerror", onPageError).on("console", onConsole).on("crash", onCrash).on("download", onDownload)
    page.on("request", onRequest).on("response", onResponse).on("requestfailed", onRequestFailed)
    if (this.hasDialogs) page.on("dialog", onDialog)
    this.teardown.add(() => {
      page.off("pageerror", onPageError).off("console", onConsole).off("crash", onCrash).off("download", onDownload)
      page.off("request", onRequest).off("response", onResponse).off("requestfailed", onRequestFailed)
      if (this.hasDialogs) page.off("dialog", onDialog)
    })
  }
}
