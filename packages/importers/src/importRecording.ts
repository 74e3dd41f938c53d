import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { VeraError } from "@vera/core"
import { escapeTemplate, type Step } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import { escape as escapeRegex } from "effect/RegExp"
import type { Conversion } from "./Conversion.ts"
import { converters } from "./formats.ts"
import type { ImportReport } from "./ImportReport.ts"
import { isDistinctive } from "./rules/credentials.ts"
import { mapStrings } from "./rules/mapSteps.ts"
import { type Destination, writeImport } from "./write/writeImport.ts"

export interface Recording {
  readonly name: string
  readonly role?: string | null | undefined
  readonly url: string
  readonly baseUrl?: string | undefined
  /** Playwright Test code for each action after the first page opened. */
  readonly code: ReadonlyArray<string>
  readonly passwords: ReadonlyArray<string>
  /** By name, the values of the environment's secrets. */
  readonly secrets: Readonly<Record<string, string>>
  readonly endUrl?: string | undefined
}

const unquote = (text: string): string =>
  JSON.parse(`"${text.replace(/\\.|"/gs, (it) => (it === '"' ? '\\"' : it === "\\'" ? "'" : it))}"`)

/** A recording checks that it ends on the page that it ended on, whatever ids are in its path. */
const endsAt = (url: string): Step => {
  const parts = new URL(url).pathname.split("/").map((part) => (/\d/.test(part) ? "[^/]+" : escapeRegex(part)))
  return { action: "expect", url: { regex: `//[^/]+${parts.join("/")}([?#]|$)` } }
}

/** What was typed or visited, with the environment's secrets under the names that they have. */
const toTemplate = (text: string, { secrets }: Recording) => {
  const known = Object.entries(secrets).filter(([, value]) => value === text || isDistinctive(value))
  if (known.length === 0) return escapeTemplate(text)
  const names = new Map(known.map(([name, value]) => [value, `{{secret.${name}}}`]))
  const values = [...names.keys()].sort((a, b) => b.length - a.length).map(escapeRegex)
  return text
    .split(new RegExp(`(${values.join("|")})`))
    .map((part) => names.get(part) ?? escapeTemplate(part))
    .join("")
}

const convert = async (recording: Recording): Promise<Conversion> => {
  const { name, role, url, endUrl, passwords } = recording
  // The importer reads files, so what was typed and visited stays here, and the file holds only marks.
  const values = [url]
  const marked = recording.code.map((line) =>
    line.replace(
      /\.(fill|goto)\('((?:[^'\\]|\\.)+)'\);$/gm,
      (_, call, text) => `.${call}('/vera-${values.push(unquote(text)) - 1}-');`
    )
  )
  const root = realpathSync(mkdtempSync(join(tmpdir(), "vera-record-")))
  try {
    const file = join(root, "recording.spec.ts")
    const head = `import { test } from "@playwright/test"\ntest("recording", async ({ page, context }) => { await page.goto('/vera-0-')`
    writeFileSync(file, [head, ...marked, "})"].join("\n"))
    const convertSpec = await converters.playwright()
    const conversion = await convertSpec({ root, files: [file] })
    const restore = (text: string) => {
      const value = values[Number(/^\/vera-(\d+)-$/.exec(text)?.[1])] ?? ""
      // A password that only holds a known secret is another one, and is hidden whole.
      const isOther = passwords.includes(value) && !Object.values(recording.secrets).includes(value)
      return (isOther ? escapeTemplate(value) : toTemplate(value, recording)) || text
    }
    const tests = conversion.tests.map(({ test }) => ({
      origin: { file: "recorded", titlePath: [name] },
      test: {
        name,
        role,
        steps: [...mapStrings(test.steps, restore), ...(endUrl?.startsWith("http") ? [endsAt(endUrl)] : [])]
      }
    }))
    const credentials = values.filter((it) => passwords.includes(it)).map((value) => ({ name: "PASSWORD", value }))
    const baseUrl = recording.baseUrl ?? new URL(url).origin
    const environment = { ...conversion.environment, baseUrl, secrets: Object.keys(recording.secrets) }
    return { ...conversion, tests, credentials, environment }
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}

/** Writes what Playwright's recorder saw as a new step test. It never replaces a test. */
export const importRecording = (
  recording: Recording,
  place: Pick<Destination, "root" | "settings">
): Effect.Effect<ImportReport, VeraError> =>
  Effect.flatMap(
    Effect.promise(() => convert(recording)),
    (conversion) => writeImport(conversion, { ...place, format: "record", covers: () => false })
  )
