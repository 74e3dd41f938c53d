import { mkdirSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import writeFileAtomic from "write-file-atomic"
import { stringify } from "yaml"
import type { Conversion } from "../Conversion.ts"
import type { ImportReport } from "../ImportReport.ts"
import { applyRules, type RuleOptions } from "../rules/applyRules.ts"
import { planFiles } from "./planFiles.ts"
import { type Project, planSettings } from "./planSettings.ts"
import { readExisting } from "./readExisting.ts"

export interface Destination extends Project, Pick<RuleOptions, "onSecret"> {
  readonly format: ImportReport["format"]
  /** Whether this import answers for the tests that came from a file. */
  readonly covers: (file: string) => boolean
  readonly dryRun?: boolean | undefined
}

const write = (path: string, text: string) => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileAtomic.sync(path, text, { fsync: false })
}

/** Applies the rules to what a converter gave, plans its files and settings, and unless it is a dry run writes them. */
export const writeImport = (given: Conversion, destination: Destination): Effect.Effect<ImportReport, VeraError> =>
  Effect.gen(function* () {
    const { root, settings, format, covers, dryRun = false } = destination
    const inVera = (...parts: Array<string>) => posix.join(settings.home, ".vera", ...parts)
    const existing = {
      tests: readExisting(join(root, inVera("tests"))),
      groups: readExisting(join(root, inVera("groups")))
    }
    // Two suites that each have a TOKEN must not be given the same one.
    const secretsOf = (isOurs: boolean) =>
      existing.tests
        .filter(({ from }) => from && format !== "record" && (from.format === format && covers(from.file)) === isOurs)
        .flatMap((test) => [test, ...existing.groups.filter((group) => test.groups.includes(group.stem))])
        .flatMap((it) => it.secrets)
    const ours = new Set(secretsOf(true))
    const sources = new Map<string, string>()
    const conversion = applyRules(given, {
      takenSecrets: secretsOf(false).filter((name) => !ours.has(name)),
      onSecret: (secret) => {
        sources.set(secret.name, secret.source)
        destination.onSecret?.(secret)
      }
    })

    const { tests, groups, orphans } = planFiles(conversion, { format, covers, ...existing })
    const { config, environments } = planSettings(conversion, destination, format === "playwright")
    const files = [
      ...groups.map((it) => ({ ...it, file: inVera("groups", it.path) })),
      ...tests.map((it) => ({ ...it, file: inVera("tests", it.path) }))
    ]
    if (!dryRun)
      yield* Effect.try({
        try: () => {
          if (config) write(join(root, config.file), config.text)
          for (const { file, change, content } of files)
            if (change === "created" || change === "updated")
              write(
                join(root, file),
                file.endsWith(".json") ? `${JSON.stringify(content, null, 2)}\n` : stringify(content)
              )
        },
        catch: (cause) =>
          new VeraError({
            code: "store_unavailable",
            message: `Cannot write under ${inVera()}: ${cause}. Mend that and import again.`,
            cause
          })
      })

    const unread = new Set(
      conversion.losses.filter((it) => it.kind === "unreadable").map((it) => it.source.replace(/:\d+$/, ""))
    )
    return {
      format,
      dryRun,
      tests: tests.map(({ name, path, isComplete, change, mutating }) => ({
        name,
        file: inVera("tests", path),
        complete: isComplete,
        change,
        mutating
      })),
      groups: groups.map(({ name, path, change }) => ({ name, file: inVera("groups", path), change })),
      losses: conversion.losses,
      orphans: orphans
        .filter(({ from }) => !unread.has(from?.file ?? ""))
        .map(({ name, path }) => ({ name, file: inVera("tests", path) })),
      secrets: conversion.environment.secrets.map((name) => ({ name, source: sources.get(name) })),
      environments,
      exitCode: unread.size > 0 || tests.length + environments.length === 0 ? 2 : 0
    }
  })
