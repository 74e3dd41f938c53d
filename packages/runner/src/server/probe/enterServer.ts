import { realpathSync } from "node:fs"
import { Server } from "node:net"
import { isMainThread } from "node:worker_threads"
import { around } from "../../inside/onAssign.ts"
import { compilers, launchers, packageOf, vendoredTool } from "../tooling.ts"
import { Probe, type ProbeSetting } from "./Probe.ts"

const entryPath = () => {
  try {
    return realpathSync(process.argv[1] ?? "").replaceAll("\\", "/")
  } catch {
    // Node adds the extension that a command leaves out.
    return process.argv[1] ?? ""
  }
}

/** Records this process or thread if it turns out to serve HTTP or to run the repository's code. */
export const enterServer = (setting: ProbeSetting): void => {
  const entry = isMainThread ? entryPath() : ""
  const command = packageOf(entry) ?? ""
  const isLauncher =
    launchers.test(command) || vendoredTool.test(entry) || (command === "vite" && process.argv.includes("build"))
  const probe = new Probe(setting, compilers.test(command) && !/^(ts-node|vite-node|jiti|@babel)/.test(command))
  if (!isLauncher) probe.watch()
  around<Array<unknown>, unknown, Server>(Server.prototype, "listen", (listen, args, server) => {
    // HTTP servers have the first of these, and HTTP/2 servers the second.
    if ("maxHeadersCount" in server || "updateSettings" in server) probe.serve(server)
    return listen(...args)
  })
}
