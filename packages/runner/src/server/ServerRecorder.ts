import type { CodeRecording, Gap } from "@vera/core"
import type { Facts } from "../channel/Facts.ts"
import type { Repository } from "../maps/Repository.ts"
import { scriptOf } from "../maps/Shapes.ts"
import { isGlue, prerenderedGaps } from "./frameworkGaps.ts"
import type { ProcessLog } from "./ProcessLog.ts"
import { prerenderingScripts } from "./prerenderingScripts.ts"
import type { ServerLogs } from "./ServerLogs.ts"
import { ServerScripts } from "./ServerScripts.ts"
import { ServerWork, spansOf } from "./ServerWork.ts"
import { prerenderedFile } from "./tooling.ts"

export interface ServerRecording {
  readonly code: CodeRecording
  /** Paths that may or may not be the repository's files and folders. */
  readonly reads: ReadonlyArray<string>
}

interface Conclusion {
  readonly work: ServerWork
  readonly packages: ReadonlyArray<string>
  /** The scripts behind each prerendered file that a server read. */
  readonly prerendered: ReadonlyMap<string, ReadonlyArray<string> | undefined>
}

/** Gives each test of a run its share of what the servers did. */
export class ServerRecorder {
  private readonly logs: ServerLogs
  private readonly repository: Repository
  private readonly scripts: ServerScripts
  private readonly conclusion: Promise<Conclusion>
  private resolve: (conclusion: Promise<Conclusion>) => void = () => {}

  constructor(logs: ServerLogs, repository: Repository) {
    this.logs = logs
    this.repository = repository
    this.scripts = new ServerScripts(repository)
    this.conclusion = new Promise((resolve) => {
      this.resolve = resolve
    })
  }

  /** Resolves when the servers may be killed. */
  async collect(): Promise<void> {
    await this.logs.take()
    // Scripts are mapped while the run goes on; a failure to read comes up again in `conclude`.
    this.logs.read(this.scripts).catch(() => {})
  }

  /** Call it once the run is over: until then, a request that no test has claimed may yet be claimed. */
  conclude(witnesses: ReadonlyArray<Facts>): void {
    this.resolve(this.share(witnesses))
    this.conclusion.catch(() => {})
  }

  private async share(witnesses: ReadonlyArray<Facts>): Promise<Conclusion> {
    const { scripts, repository } = this
    await this.logs.take()
    const logs = await this.logs.read(scripts)
    const spans = witnesses.flatMap(spansOf)
    const firstTestStart = spans.reduce((first, { start }) => Math.min(first, start), Infinity)
    const lastTestEnd = spans.reduce((last, { end }) => Math.max(last, end), 0)
    for (const [id, log] of logs) log.close(this.logs.diedAt(id), lastTestEnd)
    const prerendered = this.addPrerendered([...logs.values()])
    await scripts.settled()
    return {
      work: new ServerWork(logs, witnesses, { scripts, repository, firstTestStart }),
      packages: [...new Set([...logs.values()].flatMap((log) => [...log.packages]))],
      prerendered
    }
  }

  private addPrerendered(logs: ReadonlyArray<ProcessLog>) {
    const paths = logs
      .filter((log) => log.packages.has("next"))
      .flatMap((log) => log.stretches.flatMap(({ reads }) => reads.map(({ path }) => path)))
    return new Map(
      [...new Set(paths)]
        .filter((path) => prerenderedFile.test(path) || /\.next\/server\/.*\.html$/.test(path))
        .map((path) => {
          const scripts = prerenderingScripts(path, this.repository)
          for (const script of scripts ?? []) this.scripts.add(script)
          return [path, scripts?.map(({ key }) => key)] as const
        })
    )
  }

  /** Resolves after `conclude`. `test` holds all that the test saw and inherited. */
  async recordingOf(test: Facts, isApp: (origin: string) => boolean): Promise<ServerRecording> {
    const { work, packages, prerendered } = await this.conclusion
    const facts = work.of(test).addAll(work.common.toLists())
    const reads = [...facts.get("read")]
    const unrecorded = work.unrecordedIn(test).filter(isApp)
    for (const path of reads.filter((it) => prerendered.has(it))) {
      for (const key of prerendered.get(path) ?? []) facts.add("ran", `${key} *`)
      if (!prerendered.get(path)) unrecorded.push(path)
    }
    const ran = [...facts.get("ran")]
    const scripts = [...new Set(ran.map(scriptOf))].map((key) => this.scripts.get(key))
    const mapped = new Set(scripts.flatMap((script) => script.packages))
    const loadedPackages = [...new Set([...packages, ...mapped])]
    const built = reads.filter((path) => !this.repository.files.has(path))
    const code = {
      loaded: scripts.flatMap((script) => script.sources),
      ran: ran.flatMap((fact) => this.scripts.executionsOf(fact)),
      packages: loadedPackages,
      gaps: [
        ...facts.gaps("server"),
        ...scripts.flatMap((script) => script.gaps).filter((gap) => !isGlue(gap, mapped, this.repository)),
        ...prerenderedGaps(built, loadedPackages),
        ...unrecorded.map((subject): Gap => ({ kind: "unrecorded-server", subject }))
      ]
    }
    return { code, reads }
  }
}
