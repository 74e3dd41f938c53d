import type { Secrets } from "@vera/catalog/inside"
import type { CodeRecording, Gap, Recording, Request } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import type { Channel, Facts } from "../channel/Facts.ts"
import type { ScriptMaps } from "../maps/ScriptMaps.ts"
import { scriptOf } from "../maps/Shapes.ts"
import { looksRandom } from "../secrets/credentials.ts"
import { maskPath, maskUrl } from "../secrets/maskPath.ts"
import type { ServerRecorder } from "../server/ServerRecorder.ts"
import { symptomsOf } from "./symptomsOf.ts"

export interface RecordingSetting {
  readonly files: ReadonlySet<string>
  /** The folders that hold `files`, each ending in `/`. */
  readonly folders: ReadonlySet<string>
  readonly maps: ScriptMaps
  readonly servers: ServerRecorder
  readonly secrets: Secrets
  readonly isApp: (origin: string) => boolean
}

/** @param isServerRendered The app's views ran on a server, so a page may hold none of the app's own scripts. */
const browserCode = async (facts: Facts, maps: ScriptMaps, isServerRendered: boolean): Promise<CodeRecording> => {
  const ran = [...facts.get("ran")]
  const keys = [...new Set([...facts.get("loaded"), ...ran.map(scriptOf)])]
  const scripts = new Map(await Promise.all(keys.map(async (key) => [key, await maps.get(key)] as const)))
  const all = [...scripts.values()]
  const loaded = all.flatMap((script) => script.sources)
  return {
    loaded,
    ran: ran.flatMap((fact) => {
      const script = scripts.get(scriptOf(fact))
      return script ? maps.shapes.executionsOf(fact, script) : []
    }),
    packages: [...new Set(all.flatMap((script) => script.packages))],
    gaps: all.flatMap((script) => [
      ...script.gaps,
      ...(loaded.length === 0 && !isServerRendered && script.doubt ? [script.doubt] : [])
    ])
  }
}

/** The origins of the app among those that answered. */
export const reachedOrigins = (facts: Facts, isApp: (origin: string) => boolean): Array<string> =>
  [...facts.get("answered")].filter((origin) => isApp(origin) || facts.get("visited").has(origin))

/** Turns all that a test saw and inherited into terms of the repository, with no secret left in it. */
export const toRecording = async (facts: Facts, setting: RecordingSetting): Promise<Recording> => {
  const { files, folders, maps, servers, secrets, isApp } = setting
  const gapsOf = (channel: Channel, others: ReadonlyArray<Gap> = []) =>
    uniqueBy(
      [...facts.gaps(channel), ...others].map(({ kind, subject }) => ({ kind, subject: maskUrl(subject, secrets) })),
      ({ kind, subject }) => `${kind} ${subject}`
    )
  /** A password such as "admin" is also part of class names, messages and routes, by which tests are selected. */
  const masked = (seen: Iterable<string>): ReadonlyArray<Gap> =>
    [...seen].some((text) => secrets.find(text).some((range) => !looksRandom(text.slice(...range))))
      ? [{ kind: "masked", subject: "" }]
      : []
  const requests = [...facts.get("request")].flatMap((fact): Request | [] => {
    const [method = "", url = ""] = fact.split(" ")
    const { origin = "", pathname = "" } = URL.parse(url) ?? {}
    return isApp(origin) || facts.get("visited").has(origin) ? { method, path: pathname } : []
  })

  const server = await servers.recordingOf(facts, (origin) => isApp(origin) || facts.get("visited").has(origin))
  const browser = await browserCode(
    facts,
    maps,
    server.code.loaded.some(({ path }) => /\.([jt]sx|vue|svelte|astro)$/.test(path))
  )
  return {
    browser: { ...browser, gaps: gapsOf("browser", browser.gaps) },
    server: { ...server.code, gaps: gapsOf("server", server.code.gaps) },
    requests: {
      seen: uniqueBy(
        requests.map(({ method, path }) => ({ method, path: maskPath(path, secrets) })),
        ({ method, path }) => `${method} ${path}`
      ),
      gaps: gapsOf("requests", masked(requests.map((it) => it.path)))
    },
    styleHooks: {
      seen: [...facts.get("styleHook")].filter((hook) => !secrets.isIn(hook)),
      gaps: gapsOf("styleHooks", masked(facts.get("styleHook")))
    },
    texts: {
      seen: [...facts.get("text")].map((text) => secrets.mask(text)),
      gaps: gapsOf("texts", masked(facts.get("text")))
    },
    modifiedAtMs: Math.max(
      0,
      ...[...facts.get("dated")]
        .map((fact) => fact.split(" "))
        .flatMap(([origin = "", time]) => (isApp(origin) ? Number(time) : []))
    ),
    symptoms: symptomsOf(facts, secrets),
    languages: [...facts.get("language")],
    reads: [...new Set([...facts.get("read"), ...server.reads])].filter((path) => files.has(path) || folders.has(path))
  }
}
