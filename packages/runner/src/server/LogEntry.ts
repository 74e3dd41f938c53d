import type { FactLists } from "../channel/Facts.ts"
import type { Message } from "../channel/Message.ts"

/** A script of the repository's that a server compiled. */
export interface ServerScript {
  readonly key: string
  /** A `file:` URL, or the name that a bundler gave to evaluated code. */
  readonly url: string
  readonly text: string
  /** A `data:` URL, or a `file:` URL that stays readable for the whole run. */
  readonly mapUrl: string | undefined
  /** The path against which the map's sources resolve. */
  readonly mapBase: string
  readonly builtAtMs: number
  /** False when it may have run while V8 was not counting. */
  readonly isMeasured: boolean
}

export interface FileRead {
  /** In the repository; a folder's ends in `/`. */
  readonly path: string
  /** The numbers of the requests that it may have been read for. */
  readonly requests: ReadonlyArray<number>
  /** The repository files and packages that may keep what was read. */
  readonly keepers: ReadonlyArray<string>
}

/** All that a server did between two takes of its coverage. Times are in milliseconds since the epoch. */
export interface Stretch {
  readonly start: number
  readonly end: number
  /** When the oldest cause of its work began: a request's arrival, or 0 for something set going at start-up. */
  readonly since: number
  /** The process had not had a request yet. */
  readonly isBoot: boolean
  /** The functions that ran, the responses that the server got from others, and gaps. */
  readonly facts: FactLists
  readonly reads: ReadonlyArray<FileRead>
  /** The keepers of earlier reads that ran. */
  readonly keepers: ReadonlyArray<string>
}

/** A line in the log of one process or thread. Each is on disk at once, so a log survives a kill. */
export type LogEntry =
  | { readonly type: "listening"; readonly port: number }
  | { readonly type: "compiled"; readonly script: ServerScript }
  | { readonly type: "package"; readonly name: string }
  /** `route` is a hash, as a path may hold a token. */
  | { readonly type: "request"; readonly number: number; readonly at: number; readonly route: string }
  | { readonly type: "response"; readonly number: number; readonly at: number }
  /** Work has begun that only the next `stretch` accounts for. */
  | { readonly type: "busy"; readonly at: number; readonly isBoot: boolean }
  | { readonly type: "stretch"; readonly stretch: Stretch }
  | { readonly type: "failed" }
  | Message

/** Where recorded processes wait to be asked for their coverage. */
export const controlAddress = (address: string): string => `${address}-servers`

export const logSuffix = ".server.jsonl"
