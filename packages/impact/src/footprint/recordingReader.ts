import type { Channel, CodeRecording, Execution, Footprint, Gap, Recording, Source } from "@vera/core"
import { readShownMessages } from "../data/readShownMessages.ts"
import { digest } from "../digest.ts"
import { isScript } from "../fileKinds.ts"
import type { Evidence } from "../map/Evidence.ts"
import { once } from "../once.ts"
import type { Outlines } from "../outline/Outlines.ts"
import { type Freshness, type NamedSource, nameSource } from "./nameSource.ts"

export interface Reading {
  readonly channels: Footprint["channels"]
  /** For each file that the test loaded, whether the app had its present content. */
  readonly freshness: ReadonlyMap<string, Freshness>
}

const subjects = (names: Iterable<string>): Channel => new Map(Array.from(names, (name) => [name, []]))

const addTo = (channel: Map<string, Set<string>>, subject: string, members: Iterable<string> = []) => {
  const all = channel.get(subject) ?? new Set()
  for (const member of members) all.add(member)
  channel.set(subject, all)
}

const cached = <K extends object, V>(compute: (key: K) => V) => {
  const known = new WeakMap<K, V>()
  return (key: K): V => {
    const value = known.get(key) ?? compute(key)
    known.set(key, value)
    return value
  }
}

/**
 * Turns the recordings of one run into the channels of footprints.
 *
 * @param earlier Footprints of earlier runs, which help to tell a stale build from a map of transformed text.
 */
export const recordingReader = (outlines: Outlines, earlier: Evidence | undefined) => {
  const wasExact = (path: string) =>
    isScript(path) &&
    Boolean(earlier?.knows("browser", path) || earlier?.knows("server", path)) &&
    !earlier?.knows("opaque", path)
  const named = cached((source: Source): Promise<NamedSource> => nameSource(outlines, source, wasExact(source.path)))
  const ranIn = cached(async (execution: Execution) => (await named(execution.source)).names?.ranIn(execution) ?? [])
  const shownMessages = once(() => readShownMessages(outlines))

  return async (recording: Recording): Promise<Reading> => {
    const freshness = new Map<string, Freshness>()
    const erased = new Map<string, Set<string>>()
    const opaque = new Set<string>()

    const readCode = async ({ loaded, ran }: CodeRecording) => {
      const channel = new Map<string, Set<string>>()
      const missing = new Map<string, ReadonlyArray<string>>()
      for (const [source, it] of await Promise.all(
        loaded.map(async (source) => [source, await named(source)] as const)
      )) {
        const { path } = source
        addTo(channel, path)
        if (it.freshness === "stale" || (freshness.get(path) ?? "unknown") === "unknown")
          freshness.set(path, it.freshness)
        // A component's styles come as a script of their own, with no code from the file.
        const isEmptyPart = () =>
          source.emitted?.().length === 0 && loaded.some((other) => other !== source && other.path === path)
        if (!it.names && isScript(path) && !isEmptyPart()) opaque.add(path)
        // A file can be split over several scripts, each with a part of its code.
        if (it.names)
          missing.set(path, missing.get(path)?.filter((name) => it.names?.erased.includes(name)) ?? it.names.erased)
      }
      for (const [path, names] of missing) if (names.length > 0) addTo(erased, path, names)
      for (const execution of ran) addTo(channel, execution.source.path, await ranIn(execution))
      return channel
    }

    const [browser, server] = [await readCode(recording.browser), await readCode(recording.server)]
    const requests = new Map<string, Set<string>>()
    for (const { path, method } of recording.requests.seen) addTo(requests, path, [method])
    const gaps = new Map<string, Set<string>>()
    const { styleHooks: styles, texts: messages } = recording
    const observed: Record<string, { gaps: ReadonlyArray<Gap> }> = {
      browser: recording.browser,
      server: recording.server,
      requests: recording.requests,
      styles,
      messages
    }
    for (const [channel, it] of Object.entries(observed)) for (const { kind } of it.gaps) addTo(gaps, channel, [kind])
    const { locales, keys } = (await shownMessages())(messages.seen, recording.languages)
    return {
      freshness,
      channels: {
        browser,
        server,
        erased,
        opaque: subjects(opaque),
        packages: subjects([...recording.browser.packages, ...recording.server.packages]),
        requests,
        // A script that is served as it is gets read too, and its functions say more.
        reads: subjects(recording.reads.filter((path) => !isScript(path) || !(browser.has(path) || server.has(path)))),
        // Ids and classes can hold anything that is on the page.
        styles: subjects(styles.seen.map(digest)),
        locales: subjects(locales),
        messages: subjects(keys),
        gaps
      }
    }
  }
}
