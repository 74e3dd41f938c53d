import { randomBytes } from "node:crypto"
import { copyFileSync, openSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { type LogEntry, logSuffix } from "../LogEntry.ts"

/** Taken before any wrapper: the probe's own file work is not the server's. */
const files = { copyFileSync, openSync, writeFileSync }

/** The file that one process or thread reports to. A process with nothing to report makes none. */
export class ProbeLog {
  private readonly folder: string
  private name: string | undefined
  private descriptor: number | undefined
  private copies = 0
  private hasFailed = false

  constructor(folder: string) {
    this.folder = folder
  }

  get id(): string {
    this.name ??= randomBytes(5).toString("hex")
    return this.name
  }

  write(entry: LogEntry): void {
    try {
      this.descriptor ??= files.openSync(join(this.folder, this.id + logSuffix), "a")
      files.writeFileSync(this.descriptor, `${JSON.stringify(entry)}\n`)
    } catch {
      // The server has outlived the run. A log that ends early counts as that of a process that died.
    }
  }

  /** Copies a file that a rebuild may replace, and gives the copy's path. */
  keep(path: string): string | undefined {
    const copy = join(this.folder, `${this.id}-${this.copies++}`)
    try {
      files.copyFileSync(path, copy)
      return copy
    } catch {
      return undefined
    }
  }

  /** Wraps a step of the probe, so that its failure blinds the recording and spares the server. */
  guard<Args extends Array<unknown>, Result>(step: (...args: Args) => Result): (...args: Args) => Result | undefined {
    return (...args) => {
      try {
        return step(...args)
      } catch {
        if (!this.hasFailed) this.write({ type: "failed" })
        this.hasFailed = true
        return undefined
      }
    }
  }
}
