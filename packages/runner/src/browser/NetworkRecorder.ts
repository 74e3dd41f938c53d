import { noteOutcome, noteRequest, noteResponse, type SeenResponse } from "../inside/traffic.ts"
import type { CdpMessage } from "./CdpTap.ts"
import type { ContextRecorder } from "./ContextRecorder.ts"

type Headers = Readonly<Record<string, string>>

interface NetworkEvent {
  readonly requestId: string
  readonly url?: string
  readonly headers?: Headers
  readonly request?: { readonly method: string; readonly url: string }
  readonly response?: SeenResponse & { readonly status: number }
  readonly errorText?: string
  readonly redirectResponse?: SeenResponse
}

export const networkEvents = [
  "Network.loadingFailed",
  "Network.requestWillBeSent",
  "Network.requestWillBeSentExtraInfo",
  "Network.responseReceived",
  "Network.webSocketCreated",
  "Network.webSocketHandshakeResponseReceived"
]

/** Reads the network events of one browser context. */
export class NetworkRecorder {
  private readonly context: ContextRecorder
  /** The two events that describe a request come in either order. */
  private readonly halves = new Map<string, { url?: string | undefined; headers?: Headers | undefined }>()
  /** The latest headers that the browser sent to each origin. */
  private readonly credentials = new Map<string, Headers>()
  private readonly unanswered = new Map<string, { readonly method: string; readonly url: string }>()
  private readonly mapUrls = new Map<string, string>()

  constructor(context: ContextRecorder) {
    this.context = context
  }

  onEvent({ method, params }: CdpMessage): void {
    const { requestId, request, response, redirectResponse, url, headers, errorText } = params as NetworkEvent
    const { facts } = this.context
    if (request) this.unanswered.set(requestId, { method: request.method, url: request.url })
    const [asked, outcome] = [this.unanswered.get(requestId), response?.status ?? errorText]
    if (asked && outcome !== undefined) {
      this.unanswered.delete(requestId)
      noteOutcome(facts, asked.method, asked.url, outcome)
    }
    if (errorText !== undefined) return
    if (redirectResponse) noteResponse(facts, redirectResponse)
    if (request) noteRequest(facts, request.method, request.url)
    if (method === "Network.webSocketCreated" && url) {
      noteRequest(facts, "GET", url)
      this.halves.set(requestId, { url })
    } else if (response) {
      noteResponse(facts, { ...response, url: response.url ?? this.halves.get(requestId)?.url ?? "" })
      const mapUrl = Object.entries(response.headers).find(([name]) => /^(x-)?sourcemap$/i.test(name))?.[1]
      if (mapUrl) this.mapUrls.set(response.url, `${mapUrl}`)
    } else this.pair(requestId, request?.url, headers)
  }

  private pair(requestId: string, url: string | undefined, headers: Headers | undefined) {
    const half = this.halves.get(requestId)
    const both = { url: url ?? half?.url, headers: headers ?? half?.headers }
    if (!both.url?.startsWith("http") || !both.headers) return void this.halves.set(requestId, both)
    // After a redirect the halves may belong to different origins, and credentials must not cross over.
    const { origin, host } = new URL(both.url)
    const sentTo = both.headers.Host ?? both.headers[":authority"]
    if (sentTo === host) this.credentials.set(origin, both.headers)
    this.halves.set(requestId, { url: both.url })
  }

  /** The headers that get past the app's login, for fetching the map of the script at `url`. */
  headersFor(url: string): Headers {
    return this.credentials.get(URL.parse(url)?.origin ?? "") ?? {}
  }

  /** From the script's `SourceMap` response header. */
  mapUrlOf(url: string): string | undefined {
    return this.mapUrls.get(url)
  }
}
