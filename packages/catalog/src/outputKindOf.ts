import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs"
import { constants, gunzipSync } from "node:zlib"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"

/** `json` is what `--json` prints with a verdict. `foreign-junit` is another tool's. */
export type OutputKind = "junit" | "foreign-junit" | "html" | "json" | "map" | "backup"

const startBytes = 2048
const largestJsonBytes = 200 * 2 ** 20

const signatures: ReadonlyArray<readonly [OutputKind, RegExp]> = [
  ["junit", /^<\?xml[^>]*>\s*<testsuites name="Vera"/],
  ["foreign-junit", /^\s*(<\?xml[^>]*>\s*)?<testsuites?[\s/>]/],
  ["html", /^<!doctype html>.* · Vera<\/title><style>/s]
]
const gzippedSignatures: typeof signatures = [
  ["map", /^\{"version":\d+,"(trees|rows|sets|channels)":/],
  ["backup", /^\{"format":"vera-backup"/]
]

const readStart = (path: string) => {
  const descriptor = openSync(path, "r")
  try {
    const start = Buffer.alloc(startBytes)
    return start.subarray(0, readSync(descriptor, start))
  } finally {
    closeSync(descriptor)
  }
}

const isVerdict = (text: string) => {
  if (!text.includes('"exitReason"')) return false
  const { exitCode, exitReason } = JSON.parse(text)
  return typeof exitCode === "number" && typeof exitReason === "string"
}

const readKind = Option.liftThrowable((path: string): OutputKind | undefined => {
  const start = readStart(path)
  const isGzipped = start[0] === 0x1f && start[1] === 0x8b
  const text = `${isGzipped ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start}`
  if (isGzipped || !text.startsWith("{"))
    return (isGzipped ? gzippedSignatures : signatures).find(([, signature]) => signature.test(text))?.[0]
  return statSync(path).size <= largestJsonBytes && isVerdict(readFileSync(path, "utf8")) ? "json" : undefined
})

/** Which of Vera's outputs a regular file is, by its content. */
export const outputKindOf = (path: string): OutputKind | undefined => Option.getOrUndefined(readKind(path))

const nouns = { junit: "JUnit report", html: "HTML report of Vera's", map: "map", backup: "backup of Vera's" }

/** Fails if writing an output to `path` would destroy anything but an earlier one of its kind. */
export const checkReplaceable = (path: string, kind: keyof typeof nouns): Effect.Effect<void, VeraError> =>
  Effect.suspend(() => {
    // Whatever else is wrong with the path, the write itself tells.
    const stats = Option.getOrUndefined(Option.liftThrowable(() => statSync(path))())
    if (!stats?.isFile() || stats.size === 0) return Effect.void
    const found = outputKindOf(path)
    // A damaged map is known only by its name.
    const isSame =
      found === kind ||
      (kind === "junit" && found === "foreign-junit") ||
      (kind === "map" && path.endsWith(".vera-map"))
    const message = `${path} exists and is no ${nouns[kind]}, so it was left as it is. Name another file, or delete it first.`
    return isSame ? Effect.void : new VeraError({ code: "usage", message })
  })
