import type { Loss } from "./Conversion.ts"
import type { FormatName } from "./formats.ts"

/** `kept`: the file was edited since the last import, and stays as it is. */
export type Change = "created" | "updated" | "unchanged" | "kept"

/** What an import did, or in a dry run would do. Paths are from the repository's root. It holds no credential. */
export interface ImportReport {
  readonly format: FormatName | "record"
  readonly dryRun: boolean
  readonly tests: ReadonlyArray<{
    readonly name: string
    /** The step file. */
    readonly file: string
    /** False while it reaches an `unconverted` step, and so cannot pass. */
    readonly complete: boolean
    readonly change: Change
    readonly mutating: boolean
  }>
  readonly groups: ReadonlyArray<{ readonly name: string; readonly file: string; readonly change: Change }>
  readonly losses: ReadonlyArray<Loss>
  /** Step files of an earlier import whose source is gone. They are not deleted. */
  readonly orphans: ReadonlyArray<{ readonly name: string; readonly file: string }>
  /** The environment variables to set, each with the file that held its value, if one did. */
  readonly secrets: ReadonlyArray<{ readonly name: string; readonly source?: string | undefined }>
  /** Those of `.vera/config.json` that hold what the source named. */
  readonly environments: ReadonlyArray<{
    readonly name: string
    readonly baseUrl?: string | undefined
    readonly isDefault: boolean
  }>
  /** 2 when a file could not be read, or nothing in the source could become a test. */
  readonly exitCode: 0 | 2
}
