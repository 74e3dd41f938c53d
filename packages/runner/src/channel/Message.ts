import type { Socket } from "node:net"
import type { TestStatus } from "@playwright/test/reporter"
import type { SpecAttachment } from "../evidence/shareArtifacts.ts"
import type { SeenUse } from "../inside/elements/ElementRecorder.ts"
import type { EarlyBrowser, Startup } from "../startup/Startup.ts"
import type { FactLists } from "./Facts.ts"

/** What a process is to Vera, given in `VERA_ROLE`. Whatever the runner or a worker starts may be a `server`. */
export type Role = "runner" | "worker" | "server"

/** A script that a browser compiled. Each process sends it once. */
export interface Script {
  readonly key: string
  readonly url: string
  /** The document or worker that loaded it, against which the map of an `eval` or inline script resolves. */
  readonly ownerUrl: string
  readonly isInline: boolean
  /** The test itself sent a page to the origin that it came from. */
  readonly isFromVisited: boolean
  /** Absent when the page went away before it could be read. */
  readonly text: string | undefined
  readonly mapUrl: string | undefined
  /** The headers with which the browser asked for it, credentials included. */
  readonly headers: Readonly<Record<string, string>>
}

/** Beyond this, a script inside HTML is more likely a bundle than a snippet. */
export const maxSnippetLength = 10_000

/** A generated function: its offsets, then the start and end of each function directly inside it. */
export type FunctionShape = readonly [start: number, end: number, ...nested: Array<number>]

/** One of Playwright's tests: a Vera test has one per project and repetition. */
export interface PlannedRun {
  readonly key: string
  readonly id: string
  readonly project: string
  readonly retries: number
  readonly isSerial: boolean
  readonly isSkipped: boolean
}

export interface Attempt {
  readonly key: string
  readonly retry: number
  readonly status: TestStatus
  readonly expectedStatus: TestStatus
  readonly durationMs: number
  readonly errors: ReadonlyArray<string>
  readonly skipReason: string | undefined
  /** Of an attempt that did not end as expected. */
  readonly attachments: ReadonlyArray<SpecAttachment>
}

/** From a preloaded process to Vera. */
export type Message =
  /** `origins` are those that the config names. */
  | { readonly type: "configured"; readonly origins: ReadonlyArray<string> }
  | { readonly type: "planned"; readonly runs: ReadonlyArray<PlannedRun> }
  | { readonly type: "startup"; readonly startup: Startup }
  | { readonly type: "launched"; readonly browser: EarlyBrowser }
  | { readonly type: "began"; readonly key: string }
  | { readonly type: "attempted"; readonly attempt: Attempt }
  | { readonly type: "error"; readonly message: string }
  | { readonly type: "ended" }
  | { readonly type: "script"; readonly script: Script }
  | { readonly type: "functions"; readonly script: string; readonly shapes: ReadonlyArray<FunctionShape> }
  /** All that one attempt saw and inherited in its worker; without a key, what global set-up saw. */
  | { readonly type: "facts"; readonly key?: string; readonly facts: FactLists; readonly uses?: ReadonlyArray<SeenUse> }
  /** A process group that would outlive its parent if that were killed. */
  | { readonly type: "group"; readonly pid: number; readonly isAlive: boolean }
  /** Answered by `flushed` once Vera needs nothing more from the app for the messages before it. */
  | { readonly type: "flush"; readonly id: number }

/** From Vera to a preloaded process. */
export type Reply = { readonly type: "flushed"; readonly id: number } | { readonly type: "interrupt" }

export const writeMessage = (socket: Socket, message: Message | Reply): void => {
  socket.write(`${JSON.stringify(message)}\n`)
}

/** Both ends are the same build of Vera on a private socket, so messages are not validated. */
export const readMessages = <A>(socket: Socket, onMessage: (message: A) => void): void => {
  socket.on(
    "data",
    splitAt(0x0a, (frame) => onMessage(JSON.parse(frame.toString())))
  )
}

/** Turns a stream's chunks into the frames between its `delimiter` bytes. */
export const splitAt = (delimiter: number, onFrame: (frame: Buffer) => void) => {
  let pieces: Array<Buffer> = []
  return (chunk: Buffer): void => {
    let start = 0
    for (let end = chunk.indexOf(delimiter); end >= 0; end = chunk.indexOf(delimiter, start)) {
      const last = chunk.subarray(start, end)
      const frame = pieces.length > 0 ? Buffer.concat([...pieces, last]) : last
      pieces = []
      start = end + 1
      onFrame(frame)
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start))
  }
}
