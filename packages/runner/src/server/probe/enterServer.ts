import { realpathSync } from "node:fs"
import { Server } from "node:net"
import { isMainThread } from "node:worker_threads"
import { around } from "../../inside/onAssign.ts"
import { devServers, launchers, packageOf, vendoredTool } from "../tooling.ts"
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
  // On a Node older than Vera supports, the server runs untouched and its responses are gaps.
  if (!URL.parse) return
  const entry = isMainThread ? entryPath() : ""
  const command = packageOf(entry) ?? ""
  const isLauncher =
    launchers.test(command) || vendoredTool.test(entry) || (command === "vite" && process.argv.includes("build"))
  const probe = new Probe(setting, devServers.test(command))
  if (!isLauncher) probe.watch()
  around<Array<unknown>, unknown, Server>(Server.prototype, "listen", (listen, args, server) => {
    // HTTP servers have the first of these, and HTTP/2 servers the second.
    if ("maxHeadersCount" in server || "updateSettings" in server) probe.serve(server)
    return listen(...args)
  })
}
