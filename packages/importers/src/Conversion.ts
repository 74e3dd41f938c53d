import type { StepGroup, StepTest } from "@vera/core/steps"

/** Something in the source that has no counterpart in the result. */
export interface Loss {
  /** `file:line`, from the root. */
  readonly source: string
  readonly reason: string
  /** `unreadable`: a whole file is lost. `noise`: left out on purpose, as a HAR's images are. */
  readonly kind?: "unreadable" | "noise" | undefined
}

export interface ConvertedTest {
  /** Where it stood, with the file relative to the root. File and titles identify it from one import to the next. */
  readonly origin: { readonly file: string; readonly titlePath: ReadonlyArray<string> }
  /** Each action or assertion that it lost stands in it, or in a group that it uses, as an `unconverted` step. */
  readonly test: StepTest
}

/** A value that the source marks as secret, whatever it is called and wherever it stands. */
export interface Credential {
  readonly name: string
  readonly value: string
}

/** What tests need of the place where they run. */
export interface Needs {
  /** The host that the source names. By default, the one that its tests ask most often. */
  readonly baseUrl?: string | undefined
  readonly variables: Readonly<Record<string, string>>
  /** The names that stand in the place of credentials. */
  readonly secrets: ReadonlyArray<string>
  /** Other hosts that must be given secrets. */
  readonly origins?: ReadonlyArray<string> | undefined
  /** Of a new environment. Each value is the name of one of `secrets`. */
  readonly headers?: Readonly<Record<string, string>> | undefined
}

/**
 * What one format makes of its files; the same files always give the same. A converter writes URLs and credentials as
 * the source has them, and passes the source's text through `escapeTemplate`. `applyRules` then makes it safe to keep.
 */
export interface Conversion {
  readonly tests: ReadonlyArray<ConvertedTest>
  /** Step groups that several tests use, by name. */
  readonly groups: Readonly<Record<string, StepGroup>>
  readonly losses: ReadonlyArray<Loss>
  readonly environment: Needs
  readonly credentials?: ReadonlyArray<Credential> | undefined
  /** Environments that the source names, such as Postman's. */
  readonly environments?: Readonly<Record<string, Needs>> | undefined
}

export interface Sources {
  /** An absolute path. Nothing outside it is read. */
  readonly root: string
  /** Absolute paths. Those that hold no tests of the format are helpers, settings or strangers. */
  readonly files: ReadonlyArray<string>
  /** Those of the files that the user named, which are therefore no strangers. */
  readonly named?: ReadonlyArray<string> | undefined
}

/** A file that cannot be read becomes a loss, and does not stop the rest. */
export type Converter = (sources: Sources) => Promise<Conversion>
