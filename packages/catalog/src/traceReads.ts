import fs from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { resolve } from "node:path"
import { fileURLToPath } from "node:url"

export interface Read {
  /** Absolute. */
  readonly path: string
  readonly kind: "file" | "folder"
  /** The `fs` function that was called, such as `readFileSync`. */
  readonly call: string
}

const traced = { readFile: "file", open: "file", copyFile: "file", readdir: "folder", opendir: "folder" } as const

const opensToWrite = (flags: unknown) => typeof flags === "string" && !flags.startsWith("r")

/**
 * Reports every file that this process reads and every folder that it lists, from now on and before the read happens.
 * Streams count, as they open their file through `fs.open`; so do CommonJS modules, as `readFileSync`.
 */
export const traceReads = (onRead: (read: Read) => void): void => {
  const wrap = (owner: object, call: string, kind: Read["kind"]) => {
    const traps: ProxyHandler<() => unknown> = {
      apply(original, self, args) {
        const [target, flags] = args
        const path = target instanceof URL && target.protocol === "file:" ? fileURLToPath(target) : target
        const isPath = typeof path === "string" || Buffer.isBuffer(path)
        if (isPath && !(call.startsWith("open") && opensToWrite(flags)))
          onRead({ path: resolve(`${path}`), kind, call })
        return Reflect.apply(original, self, args)
      }
    }
    Reflect.set(owner, call, new Proxy(Reflect.get(owner, call), traps))
  }
  for (const [call, kind] of Object.entries(traced)) {
    wrap(fs, call, kind)
    wrap(fs, `${call}Sync`, kind)
    wrap(fs.promises, call, kind)
  }
  syncBuiltinESMExports()
}
