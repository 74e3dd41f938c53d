import { AnyMap, type TraceMap } from "@jridgewell/trace-mapping"

/** Reads a plain or an index map. Gives nothing for other text, such as the page that an app serves for any path. */
export const parseMap = (text: string): TraceMap | undefined => {
  try {
    const json = JSON.parse(text.replace(/^\)\]\}.*\n|^\uFEFF/, ""))
    return Array.isArray(json.sections) || typeof json.mappings === "string" ? new AnyMap(json) : undefined
  } catch {
    return undefined
  }
}

/** Where a script says that its map is. The last comment counts, and others, such as a debug id, may follow it. */
export const mapLinkOf = (script: string): string | undefined =>
  [...script.matchAll(/\/\/[#@] sourceMappingURL=(\S+)\s*$/gm)].at(-1)?.[1]
