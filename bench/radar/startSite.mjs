import { spawn } from "node:child_process"
import { once } from "node:events"
import { fileURLToPath } from "node:url"

/** The generated site, in a process that ends with this one. */
export const startSite = async (pages) => {
  const child = spawn(process.execPath, [fileURLToPath(new URL("site.mjs", import.meta.url)), `${pages}`])
  process.on("exit", () => child.kill())
  return { url: `${await once(child.stdout, "data")}`.trim(), pid: child.pid }
}
