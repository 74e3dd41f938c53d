import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Execution, Recording } from "@vera/core"
import { marks } from "../project.ts"

/** The names in the `mark("name")` calls of the server functions that ran. Some loaders' maps hold no text. */
export const serverMarks = (root: string, recording: Recording): Array<string> => {
  const withText = (it: Execution): Execution => ({
    ...it,
    source: { ...it.source, text: it.source.text ?? readFileSync(join(root, it.source.path), "utf8") }
  })
  return marks({ ...recording, browser: { ...recording.server, ran: recording.server.ran.map(withText) } })
}

/** A function for a fixture's source that calls `mark(name)` and then gives `result`. */
export const marked = (name: string, result = `"${name}"`): string =>
  `function ${name}() {\n  mark("${name}")\n  return ${result}\n}\n`
