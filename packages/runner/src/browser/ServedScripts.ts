import { createHash } from "node:crypto"
import type { Debugger, Profiler } from "node:inspector"
import { append } from "@vera/core/plain"
import { maxSnippetLength } from "../channel/Message.ts"
import { headerOf, type SeenResponse } from "../inside/traffic.ts"
import { download } from "../maps/download.ts"
import { mapLinkOf } from "../maps/parseMap.ts"
import type { CdpMessage } from "./CdpTap.ts"
import type { ContextRecorder } from "./ContextRecorder.ts"
import { canaryName, observerUrl } from "./observeDom.ts"
import type { Scripts } from "./Scripts.ts"

export interface ServedScript {
  readonly key: string
  readonly length: number
}

export interface ServedSetting {
  readonly scripts: Scripts
  readonly context: ContextRecorder
  readonly send: <Result>(method: string, params?: object) => Promise<Result | undefined>
  readonly ownerUrl: () => string
  readonly onLoaded: (key: string) => void
  /** Code ran that only the debugger could have named. */
  readonly onUnknown: () => void
}

interface NetworkEvent {
  readonly requestId: string
  readonly type?: string
  readonly redirectResponse?: object
  readonly request?: { readonly url: string }
  readonly response?: SeenResponse & { readonly status: number }
}

/** Libraries name the code that they evaluate. Under these names it may be the app's own. */
const ownCodeUrl = /^(https?|file|blob|webpack[\w-]*):/
const withoutFragment = (url: string) => url.replace(/#.*/s, "")

/** Whether `ServedScripts` would tell all that the debugger has told of a script. */
export const isPlain = (script: Debugger.ScriptParsedEventDataType, isInline: boolean): boolean => {
  if (isInline) return !script.sourceMapURL && (script.length ?? 0) <= maxSnippetLength
  return ownCodeUrl.test(script.url) ? script.url.startsWith("http") && !script.hasSourceURL : !script.sourceMapURL
}

export const hasRunTopLevel = ({ functions: [first] }: Profiler.ScriptCoverage): boolean =>
  first?.functionName === "" && first.ranges[0]?.startOffset === 0 && first.ranges[0].count > 0

/** Names the scripts of one page from the responses that brought them, in the debugger's place. */
export class ServedScripts {
  private readonly setting: ServedSetting
  /** By request id. A classic script keeps the URL that was asked for, and a module takes the one that answered. */
  private readonly loading = new Map<string, { urls: Array<string>; response?: SeenResponse }>()
  private readonly byUrl = new Map<string, Array<ServedScript>>()
  private readonly documents = new Set<string>()
  private work: Promise<unknown> = Promise.resolve()
  /** How many canaries the next take must hold. */
  private canaries = 0

  constructor(setting: ServedSetting) {
    this.setting = setting
  }

  private track(task: Promise<unknown>) {
    this.work = Promise.all([this.work, task]).then(() => {})
  }

  /** Resolves when every script that has arrived so far has its name. */
  async settled(): Promise<void> {
    await this.work
  }

  forget(): void {
    for (const known of [this.loading, this.byUrl, this.documents]) known.clear()
  }

  /** Call it for each new document of the page. */
  expectCanary(url: string): void {
    if (url.startsWith("http")) this.canaries++
  }

  /** Whether a take holds all counts since the last. A page that goes to another site or process loses them. */
  isWhole(taken: ReadonlyArray<Profiler.ScriptCoverage>): boolean {
    const functions = taken.flatMap((script) => (script.url === observerUrl ? script.functions : []))
    const counts = functions.map((it) => (it.functionName === canaryName ? (it.ranges[0]?.count ?? 0) : 0))
    const wanted = this.canaries
    this.canaries = 0
    return counts.reduce((sum, count) => sum + count, 0) >= wanted
  }

  onEvent({ method, params }: CdpMessage): void {
    const { requestId, type, request, response } = params as NetworkEvent
    const load = this.loading.get(requestId)
    if (type === "Document" && response) this.documents.add(withoutFragment(response.url))
    else if (type === "Script" && request?.url.startsWith("http"))
      this.loading.set(requestId, { urls: [...(load?.urls ?? []), request.url] })
    else if (load && response && response.status < 400) load.response = response
    else if (load?.response && method === "Network.loadingFinished") {
      this.loading.delete(requestId)
      this.track(this.add(requestId, load.urls, load.response))
    }
  }

  private async add(requestId: string, urls: ReadonlyArray<string>, response: SeenResponse) {
    const { served } = this.setting.scripts
    const validators = ["etag", "last-modified"].flatMap((name) => headerOf(response, name) ?? [])
    const identity = [response.url, headerOf(response, "content-length"), ...validators].join("\n")
    const reading = served.get(identity) ?? this.read(requestId, response.url)
    if (validators.length > 0) served.set(identity, reading)
    const script = await reading
    if (!script) return void served.delete(identity)
    for (const url of urls) append(this.byUrl, url, script)
    this.setting.onLoaded(script.key)
  }

  private async read(requestId: string, url: string): Promise<ServedScript | undefined> {
    const { scripts, context, send } = this.setting
    const { network, facts } = context
    const ownerUrl = this.setting.ownerUrl()
    const kept = await send<{ body: string; base64Encoded: boolean }>("Network.getResponseBody", { requestId })
    // The browser forgets a document's responses when it goes.
    const body = kept
      ? Buffer.from(kept.body, kept.base64Encoded ? "base64" : "utf8").toString()
      : (await download(new URL(url), network.headersFor(url)))?.text
    if (body === undefined) return undefined
    const text = body.replace(/^\uFEFF/, "")
    const key = scripts.announce(url, createHash("sha256").update(text).digest("hex"), async () => ({
      url,
      ownerUrl,
      isInline: false,
      isFromVisited: facts.get("visited").has(new URL(url).origin),
      text,
      mapUrl: network.mapUrlOf(url) ?? mapLinkOf(text),
      headers: network.headersFor(url)
    }))
    return { key, length: text.length }
  }

  /** The key of a script whose top level has run since the last take. */
  keyOf(script: Profiler.ScriptCoverage): string | undefined {
    const { url, functions } = script
    const range = functions[0]?.ranges[0]
    if (!range || !hasRunTopLevel(script)) return undefined
    const address = withoutFragment(url)
    const fitting = new Set(this.byUrl.get(address)?.flatMap((it) => (it.length === range.endOffset ? it.key : [])))
    if (fitting.size === 1) return [...fitting][0]
    const isSnippet = !this.byUrl.has(address) && this.documents.has(address) && range.endOffset <= maxSnippetLength
    if (ownCodeUrl.test(url) && !isSnippet) this.setting.onUnknown()
    return undefined
  }
}
