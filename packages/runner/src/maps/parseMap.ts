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

export const mapComment = /\/\/[#@] sourceMappingURL=(\S+)\s*$/
