import { isOwnPath, repositoryPath, traceReads } from "@vera/catalog/inside"
import type { Facts } from "../channel/Facts.ts"

const loadable = /\.[cm]?[jt]sx?$|\.json$|\.map$/
const loader = /node:internal[\\/]modules|[\\/]playwright(-core|[\\/]test)?[\\/]lib[\\/]/

/** Whether Node or Playwright reads the file to compile it or to print a stack, which the import graph covers. */
const isLoading = () => {
  const { prepareStackTrace, stackTraceLimit } = Error
  // Playwright's own formatter reads source files, and would come back here.
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName() ?? "")
  Error.stackTraceLimit = 12
  const files = new Error().stack as unknown as ReadonlyArray<string> | string
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  // Inside a stack formatter, V8 does not call another.
  if (typeof files === "string") return true
  return loader.test(files.find((file) => file && file !== files[0] && !/^node:(internal\/)?fs/.test(file)) ?? "")
}

export const noteRead = (facts: Facts, root: string, absolute: string, suffix = ""): void => {
  const path = repositoryPath(root, absolute)
  if (isOwnPath(path)) facts.add("read", path + suffix)
}

/** Notes the repository's files that this process reads as data. */
export const watchReads = (root: string, owner: (kind: "file" | "folder") => Facts | undefined): void =>
  traceReads(({ path, kind, call }) => {
    const facts = path.includes("node_modules") ? undefined : owner(kind)
    if (!facts || (call.endsWith("Sync") && loadable.test(path) && !path.includes("-snapshots") && isLoading())) return
    noteRead(facts, root, path, kind === "folder" ? "/" : "")
  })
