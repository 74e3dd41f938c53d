import type { Report, RunEvent, VeraError } from "@vera/core"

/** A pass is `Selected` then `Finished`, or one `Refused`. A `Broken` can take the place of any of these. */
export type WatchEvent =
  /** Saves count from here on. `due` tests are unproven already, and join the first pass. */
  | { readonly _tag: "Armed"; readonly folder: string; readonly due: number | undefined }
  /** `saved` names the files that started the pass. */
  | { readonly _tag: "Selected"; readonly saved: ReadonlyArray<string>; readonly report: Report }
  /** The pass needs more tests than `max`, so none ran. Its changes stay in the next pass. */
  | { readonly _tag: "Refused"; readonly saved: ReadonlyArray<string>; readonly report: Report; readonly max: number }
  /** What Playwright prints, with secrets masked. */
  | { readonly _tag: "Printed"; readonly text: string }
  | { readonly _tag: "Progressed"; readonly event: RunEvent }
  /** With `isOvertaken`, files were saved while it ran, and another pass follows. */
  | { readonly _tag: "Finished"; readonly report: Report; readonly durationMs: number; readonly isOvertaken: boolean }
  /** The pass has no verdict. The next save tries again. */
  | { readonly _tag: "Broken"; readonly error: VeraError }
  /** Git is in the middle of something. Saves wait until `marker`, a path, is gone. */
  | { readonly _tag: "Paused"; readonly operation: string; readonly marker: string }
  /** These files change in every pass, so a change during a pass no longer starts another. */
  | { readonly _tag: "Muted"; readonly paths: ReadonlyArray<string> }
