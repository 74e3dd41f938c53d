import { existsSync, readdirSync } from "node:fs"
import { delimiter, join } from "node:path"

const debian = "/usr/lib/postgresql"

/** The folder of Postgres's own programs, which Debian keeps off the PATH. */
export const findPostgres = () =>
  [
    ...(existsSync(debian) ? readdirSync(debian).sort().reverse() : []).map((version) => join(debian, version, "bin")),
    ...(process.env.PATH ?? "").split(delimiter)
  ].find((folder) => existsSync(join(folder, process.platform === "win32" ? "initdb.exe" : "initdb")))
