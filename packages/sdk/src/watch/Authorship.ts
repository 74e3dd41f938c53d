import { lstatSync } from "node:fs"
import { join, posix } from "node:path"
import type { Report } from "@vera/core"
import { type FileChange, isEnvFile, isScript, type Snapshot, type Workspace } from "@vera/impact"
import * as Option from "effect/Option"

/** A server may write on for a moment after its last test. */
const afterglowMs = 1500

const isSource = (path: string) => isScript(path) || isEnvFile(path) || /\.(s?css|less|py|rb|go|php)$/.test(path)
const isArtifact = (path: string) =>
  /\.(txt|out|tmp|pid|jsonl?|ndjson|xml|csv|har|info|png|jpe?g|webm|pdf|zip|(db|sqlite3?)(-\w+)?)$/i.test(path)

/**
 * Tells a person's saves from what passes write. The file system does not name the writer, so this goes by time: a
 * write between passes is a person's, and a file that changes in pass after pass, with no such write, is not.
 */
export class Authorship {
  private readonly writtenAtMs = new Map<string, number>()
  private readonly byHand = new Set<string>()
  private readonly starters = new Set<string>()
  private readonly muted = new Set<string>()
  /** For each file that passes write and nothing is known to use, the state in which it is held. */
  private readonly held = new Map<string, string | null | undefined>()
  private lastRun: { readonly snapshot: Snapshot; readonly endedAtMs: number } | undefined
  /** For each file, how many passes in a row it has started by changing during, or just after, the one before. */
  private echoes = new Map<string, number>()

  constructor(private readonly root: string) {}

  noteWrites(paths: ReadonlyArray<string>): void {
    const isBetween = this.timeOf(Date.now()) === "between"
    for (const path of paths) {
      this.writtenAtMs.set(path, Date.now())
      if (!isBetween) continue
      this.held.delete(path)
      this.muted.delete(path)
    }
  }

  /** Whether a write may start a pass. */
  counts(path: string): boolean {
    return !this.muted.has(path) && !this.held.has(path)
  }

  /** Whether a write during a pass looks like a person's, and so starts the next. */
  isProbablySave(path: string): boolean {
    return this.counts(path) && (isSource(path) || this.byHand.has(path))
  }

  noteRun(snapshot: Snapshot, endedAtMs: number): void {
    this.lastRun = { snapshot, endedAtMs }
  }

  /** The working directory with the files that are held as they were. */
  cleaned(snapshot: Snapshot): Snapshot {
    const dirty = new Map(Object.entries(snapshot.tree.dirty))
    if (this.held.size === 0) return snapshot
    const [files, ignored] = [new Map(snapshot.files), new Set(snapshot.ignored)]
    for (const path of this.held.keys()) {
      const state = this.held.get(path)
      const hash = state === undefined ? snapshot.committed.get(path) : state
      if (state === undefined) dirty.delete(path)
      else dirty.set(path, state)
      if (hash) files.set(path, hash)
      else files.delete(path)
      ignored.delete(path)
    }
    return { ...snapshot, files, ignored, tree: { ...snapshot.tree, dirty: Object.fromEntries(dirty) } }
  }

  /** Holds the reports, logs and databases that the last pass wrote and that nothing is known to use. */
  holdOutput({ snapshot: { tree }, evidence }: Workspace, { changes, tests }: Report): Array<string> {
    const before = this.lastRun?.snapshot.tree
    if (before?.commit !== tree.commit) return []
    // A spec that names a file and never reads it is the one that writes it.
    const isOnlyNamed = (path: string) =>
      !path.endsWith(".json") &&
      !evidence.knows("reads", path) &&
      tests.every(({ reasons }) => reasons.every((it) => it.path !== path || it.kind === "test"))
    const paths = changes.flatMap(({ path, effect }) =>
      isArtifact(path) &&
      (effect === "blind" || (effect === "mapped" && isOnlyNamed(path))) &&
      before.dirty[path] !== tree.dirty[path] &&
      !this.byHand.has(path) &&
      this.written(path) === "during"
        ? path
        : []
    )
    for (const path of paths) this.held.set(path, before.dirty[path])
    return paths
  }

  /** Whether a file that started a pass was saved again since the last look, with or without a change. */
  hasResaved({ files }: Snapshot): boolean {
    return [...this.writtenAtMs.keys()].some((path) =>
      this.lastRun ? this.starters.has(path) && this.written(path) !== "during" : files.has(path)
    )
  }

  /** Of the changes since the last look, those that start a pass, and those that from now on do not. */
  judge(changes: ReadonlyArray<FileChange>) {
    const saved: Array<string> = []
    const muted: Array<string> = []
    const echoes = new Map<string, number>()
    for (const { path, before } of changes.filter((it) => this.counts(it.path))) {
      const time = this.written(path)
      // Uploads and reports often get a new name each time.
      const key = before ? path : posix.join(path, "..", `*${posix.extname(path)}`)
      const count = time === "between" ? 0 : (this.echoes.get(key) ?? 0) + 1
      if (time === "between") this.byHand.add(path)
      if (time !== "during") this.starters.add(path)
      const patience = (isSource(path) ? 4 : 1) * (this.byHand.has(path) || time === "after" ? 8 : 1)
      echoes.set(key, count)
      if (count <= patience) saved.push(path)
      else muted.push(path)
    }
    for (const path of muted) this.muted.add(path)
    // A look that starts no pass says nothing of what passes write.
    this.echoes = saved.length > 0 ? echoes : new Map([...this.echoes, ...echoes])
    this.writtenAtMs.clear()
    return { saved, muted }
  }

  /** Files outside the watched folder change too, so the file's own time comes first. */
  private written(path: string) {
    const stats = Option.getOrUndefined(Option.liftThrowable(() => lstatSync(join(this.root, path)))())
    return this.timeOf(stats?.ctimeMs ?? this.writtenAtMs.get(path) ?? Date.now())
  }

  private timeOf(atMs: number) {
    const sinceMs = atMs - (this.lastRun?.endedAtMs ?? 0)
    return sinceMs <= 0 ? "during" : sinceMs <= afterglowMs ? "after" : "between"
  }
}
