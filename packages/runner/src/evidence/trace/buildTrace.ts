import type { Failure, Step, StepResult } from "@vera/core/steps"
import type { Size } from "../picture/develop.ts"
import type { Shot } from "../picture/Film.ts"
import type { Survey } from "../picture/takeMoment.ts"
import type { Call, Remark } from "../Traffic.ts"
import type { Trace, TraceEvent } from "./Trace.ts"

export interface LoggedStep {
  readonly index: number
  readonly parent: number | undefined
  readonly step: Step
  readonly title: string
  readonly startedAtMs: number
  endedAtMs?: number
  status?: StepResult["status"]
}

/** All that an attempt's trace is made of. Times are those of the wall clock. */
export interface Story {
  readonly title: string
  readonly browserName: string | undefined
  readonly startedAtMs: number
  readonly steps: ReadonlyArray<LoggedStep>
  readonly failure: Failure | undefined
  readonly calls: ReadonlyArray<Call>
  readonly remarks: ReadonlyArray<Remark>
  readonly shots: ReadonlyArray<Shot>
  readonly frames: ReadonlyArray<Size & { readonly atMs: number; readonly jpeg: Buffer }>
}

/** Viewers upgrade an older format and refuse a newer one. This one opens in Playwright 1.45 and later. */
const version = 7
const pageId = "page@1"

const describe = ({ message, expected, seen }: Failure) =>
  [message, expected !== undefined && `Expected: ${expected}`, seen !== undefined && `Seen: ${seen}`]
    .filter(Boolean)
    .join("\n")

/** What is typed is left out: a step that never found its field cannot know whether it held a password. */
const paramsOf = (step: Step) =>
  Object.fromEntries(Object.entries(step).filter(([key]) => /^(url|method|key|note|timeoutMs|expect)$/.test(key)))

/** Writes Playwright's trace format from Vera's own log, so that nothing unredacted has to pass through a file. */
export const buildTrace = (story: Story): Trace => {
  const { title, browserName, startedAtMs, failure } = story
  const time = (atMs: number) => Math.max(0, atMs - startedAtMs) + 1
  const files = new Map<string, Uint8Array>()
  const resource = (bytes: Uint8Array | undefined, extension = "dat") => {
    if (!bytes?.length) return undefined
    const name = `${files.size}.${extension}`
    files.set(`resources/${name}`, bytes)
    return name
  }
  const stills = new Map(story.shots.flatMap(({ still, moment }) => (still ? [[still.step, moment] as const] : [])))

  const snapshots = (survey: Survey | undefined, step: number, atMs: number, isMainFrame = true): Array<TraceEvent> => {
    if (!survey?.tree) return []
    const { html, url: frameUrl, doctype, viewport } = survey.tree
    const names = { callId: `call@${step}`, snapshotName: `after@call@${step}`, pageId, frameId: survey.id }
    const times = { timestamp: time(atMs) + 1, wallTime: atMs, collectionTime: 0 }
    const snapshot = { ...names, ...times, frameUrl, doctype, html, viewport, resourceOverrides: [], isMainFrame }
    return [{ type: "frame-snapshot", snapshot }, ...survey.children.flatMap((it) => snapshots(it, step, atMs, false))]
  }

  const action = ({ index, parent, step, title: apiName, status, ...times }: LoggedStep): Array<TraceEvent> => {
    const [callId, moment] = [`call@${index}`, stills.get(index)]
    const message = failure?.step === index ? describe(failure) : "A step failed."
    return [
      {
        type: "before",
        callId,
        parentId: parent === undefined ? undefined : `call@${parent}`,
        startTime: time(times.startedAtMs),
        apiName,
        class: "Vera",
        method: step.action,
        params: paramsOf(step),
        pageId: browserName && pageId
      },
      {
        type: "after",
        callId,
        endTime: time(times.endedAtMs ?? Date.now()),
        afterSnapshot: moment && `after@${callId}`,
        error: status === "passed" ? undefined : { name: "Error", message }
      },
      ...(moment ? snapshots(moment.survey, index, moment.atMs) : [])
    ]
  }

  const remark = ({ atMs, type, text, location }: Remark): TraceEvent =>
    type === "pageerror"
      ? {
          type: "event",
          time: time(atMs),
          class: "BrowserContext",
          method: "pageError",
          params: { error: { error: { name: "Error", message: text.split("\n", 1)[0], stack: text } } },
          pageId
        }
      : { type: "console", time: time(atMs), messageType: type, text, args: [], location, pageId }

  const entry = (call: Call): TraceEvent => {
    const { method, url, sent, received, durationMs = -1 } = call
    const mimeType = (headers: Call["requestHeaders"]) =>
      headers.find(({ name }) => /^content-type$/i.test(name))?.value ?? "x-unknown"
    const message = (headers: Call["requestHeaders"], body: Buffer | undefined) => ({
      httpVersion: "HTTP/1.1",
      cookies: [],
      headers,
      headersSize: -1,
      bodySize: body?.length ?? -1
    })
    const postData = sent && { mimeType: mimeType(call.requestHeaders), text: "", params: [], _sha1: resource(sent) }
    const content = {
      size: received?.length ?? -1,
      mimeType: mimeType(call.responseHeaders),
      _sha1: resource(received)
    }
    const queryString = Array.from(URL.parse(url)?.searchParams ?? [], ([name, value]) => ({ name, value }))
    const outcome = { status: call.status ?? -1, statusText: "", redirectURL: "", _failureText: call.failure }
    const snapshot = {
      ...(call.resourceType ? { pageref: pageId, _resourceType: call.resourceType } : { _apiRequest: true }),
      startedDateTime: new Date(call.atMs).toISOString(),
      time: durationMs,
      request: { method, url, queryString, postData, ...message(call.requestHeaders, sent) },
      response: { ...outcome, content, ...message(call.responseHeaders, received) },
      cache: {},
      timings: { send: -1, wait: durationMs, receive: -1 },
      _monotonicTime: time(call.atMs)
    }
    return { type: "resource-snapshot", snapshot }
  }

  const events: ReadonlyArray<TraceEvent> = [
    {
      type: "context-options",
      version,
      origin: "library",
      title,
      browserName: browserName ?? "",
      platform: process.platform,
      wallTime: startedAtMs,
      monotonicTime: 1,
      sdkLanguage: "javascript",
      options: { viewport: [...stills.values()][0]?.survey.tree?.viewport }
    },
    ...story.steps.flatMap(action),
    ...story.remarks.map(remark),
    ...story.frames.map(({ atMs, jpeg, width, height }) => {
      const times = { timestamp: time(atMs), frameSwapWallTime: atMs }
      return { type: "screencast-frame", pageId, sha1: resource(jpeg, "jpeg"), width, height, ...times }
    })
  ]
  return {
    logs: new Map([
      ["trace.trace", events],
      ["trace.network", story.calls.map(entry)]
    ]),
    files
  }
}
