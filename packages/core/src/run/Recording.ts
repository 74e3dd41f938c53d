import type { SurveyedUse } from "./LocatorUse.ts"
import type { Symptoms } from "./Symptoms.ts"

/**
 * What a runner saw one test do, in terms of original source. It lives in memory only: it holds source text and
 * page text, and only the footprint derived from it is stored.
 *
 * Recordings of one run share their `Source` and `Execution` objects, so a reader can cache its work by identity.
 */
export interface Recording {
  readonly browser: CodeRecording
  readonly server: CodeRecording
  /** Requests to the app from pages, workers, API request contexts and the test's own `fetch`. */
  readonly requests: Observed<Request>
  /** What style rules could match on: `div`, `.card`, `#total` and `[disabled]`, for every element ever attached. */
  readonly styleHooks: Observed<string>
  /** Each distinct text node and text-bearing attribute, trimmed. */
  readonly texts: Observed<string>
  /** When the newest page, script or style sheet that the app served was last modified; 0 if none said. */
  readonly modifiedAtMs: number
  /** The languages that pages declared or asked for, such as `en-GB`. */
  readonly languages: ReadonlyArray<string>
  /** Repository files that the test's process or a server read as data, and folders (ending in `/`) that they listed. */
  readonly reads: ReadonlyArray<string>
  readonly symptoms: Symptoms
  /** What the last attempt of a Playwright test did with locators, in order. Only a trial has surveys. */
  readonly elements?: ReadonlyArray<SurveyedUse> | undefined
}

export interface Observed<A> {
  readonly seen: ReadonlyArray<A>
  /** Why `seen` may be incomplete. A channel with a gap is blind, not empty. */
  readonly gaps: ReadonlyArray<Gap>
}

export interface Gap {
  readonly kind:
    | "no-source-map"
    | "lost-page"
    | "other-browser"
    /** The app answered from a process that Vera did not record. */
    | "unrecorded-server"
    /** The server sent a file that was rendered at build time. */
    | "prerendered"
    | "too-large"
    /** A secret that is also an ordinary word was masked in what the test saw. */
    | "masked"
  /** A URL without its query, an origin, a file or a browser's name. */
  readonly subject: string
}

export interface Request {
  readonly method: string
  /** The path alone. A segment that may be a token is `*`. */
  readonly path: string
}

export interface CodeRecording {
  /** Every repository file that a loaded script was built from, whether or not any of its functions ran. */
  readonly loaded: ReadonlyArray<Source>
  readonly ran: ReadonlyArray<Execution>
  /** Names of the installed packages that loaded scripts hold. */
  readonly packages: ReadonlyArray<string>
  readonly gaps: ReadonlyArray<Gap>
}

/** Pairs of a 0-based line and a 0-based UTF-16 column, laid flat. */
export type Positions = ArrayLike<number>

/** One repository file's share of one script. */
export interface Source {
  readonly path: string
  /** The text that the script was built from; absent when its source map leaves that out. */
  readonly text: string | undefined
  /** When the script was built, where that is known. */
  readonly builtAtMs?: number | undefined
  /** Every position that the script has code for; absent when the script is the file itself. */
  readonly emitted: (() => Positions) | undefined
}

/** One file's share of one generated function that ran. With inlining, it can span several original functions. */
export interface Execution {
  readonly source: Source
  /** The generated function is the script's top level. */
  readonly isTopLevel: boolean
  /** Where the generated function begins, when that is in this file. */
  readonly entry: readonly [line: number, column: number] | undefined
  /** The origins of the function's own code, without that of the functions nested in it. */
  readonly positions: Positions
}
