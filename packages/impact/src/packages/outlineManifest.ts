import { canonical } from "@vera/core/plain"
import { isRecord } from "effect/Predicate"
import { digest } from "../digest.ts"
import type { ManifestOutline } from "./changedManifest.ts"

export type { ManifestOutline }

// In rising precedence, for a name that is listed twice.
const dependencyFields = ["peerDependencies", "devDependencies", "dependencies", "optionalDependencies"]
const inertFields = `$schema description keywords author authors contributors maintainers license licenses repository
  bugs funding private publishConfig man types typings typesVersions eslintConfig eslintIgnore prettier stylelint xo
  standard jest mocha ava nyc c8 husky lint-staged simple-git-hooks pre-commit commitlint release release-it
  standard-version renovate knip engines devEngines`.split(/\s+/)
// The order of keys decides in these: the first condition that matches wins.
const orderedFields = /^(exports|imports|postcss|babel)$/

const strings = (value: unknown): Array<[string, string]> =>
  Object.entries(isRecord(value) ? value : {}).map(([key, item]) => [key, String(item)])

const hashOfField = (field: string, value: unknown) => {
  // The lockfile says what is installed. Only a major version changes how that is laid out, or which scripts run.
  if (field === "packageManager") return digest(`${value}`.replace(/\..*/s, ""))
  return digest(orderedFields.test(field) ? JSON.stringify(value) : canonical(value))
}

const filesIn = (command: string): string[] =>
  (command.match(/"[^"]*"|'[^']*'|[^\s"';&|()<>]+/g) ?? [])
    .flatMap((word) => (/^["']/.test(word) ? [word.slice(1, -1), ...filesIn(word.slice(1, -1))] : word))
    // The value of a variable or flag may be a secret, so it counts only if it ends like a file.
    .map((word) => (word.includes("=") ? (/=([^=]*\.[a-z]{1,5})$/.exec(word)?.[1] ?? "") : word))
    .filter((word) => /^(?!-)[\p{L}\p{N}_ .*/\\-]+$/u.test(word) && /[/\\]|\.[a-z]\w{0,9}$/i.test(word))

const callsIn = (own: string, command: string, names: string[]): string[] => {
  const runsScripts = /\b(npm|pnpm|yarn|bun|nr|run-[sp]|npm-run-all2?|turbo|lerna|nx)\b|--run\b/.test(command)
  const words = (runsScripts ? command.split(/[\s"';&|()]+/) : []).map((word) =>
    word.replace(/^(npm|pnpm|yarn|bun):/, "")
  )
  const isCalled = (name: string) =>
    words.some((word) => (word.includes("*") ? name.startsWith(word.slice(0, word.indexOf("*"))) : word === name))
  return names.filter((name) => name !== own && (name === `pre${own}` || name === `post${own}` || isCalled(name)))
}

/** Throws when the text is not a JSON object. */
export const outlineManifest = (text: string): ManifestOutline => {
  const manifest: unknown = JSON.parse(text.replace(/^\uFEFF/, ""))
  if (!isRecord(manifest)) throw new Error("package.json does not hold an object.")
  const scripts = strings(manifest.scripts)
  const names = scripts.map(([name]) => name)
  const ignored = new Set(["scripts", ...dependencyFields, ...inertFields])
  return {
    name: typeof manifest.name === "string" ? manifest.name : undefined,
    dependencies: Object.fromEntries(
      dependencyFields
        .flatMap((field) => strings(manifest[field]))
        .map(([name, range]) => [name, /:\/\/|@.*:/.test(range) ? digest(range) : range])
    ),
    scripts: Object.fromEntries(
      scripts.map(([name, command]) => [
        name,
        { hash: digest(command), files: [...new Set(filesIn(command))], calls: callsIn(name, command, names) }
      ])
    ),
    fields: Object.fromEntries(
      Object.entries(manifest)
        .filter(([field]) => !ignored.has(field))
        .map(([field, value]) => [field, hashOfField(field, value)])
    )
  }
}
