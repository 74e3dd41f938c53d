import { existsSync, readFileSync } from "node:fs"
import { editJson } from "@vera/catalog"
import type { ConfigEdit } from "./planEnvironments.ts"

/** The text of a config with these additions. */
export const editConfig = (file: string, edits: ReadonlyArray<ConfigEdit>): string =>
  edits.reduce(
    (text, { path, value }) => editJson(text, path, value, "last"),
    existsSync(file) ? readFileSync(file, "utf8") : "{}\n"
  )
