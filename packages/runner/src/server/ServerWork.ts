import { Facts } from "../channel/Facts.ts"
import type { Repository } from "../maps/Repository.ts"
import { Attribution, type Span } from "./Attribution.ts"
import { KeptReads } from "./KeptReads.ts"
import { LateLoads } from "./LateLoads.ts"
import type { LoggedStretch, ProcessLog, ServerRequest } from "./ProcessLog.ts"
import type { ServerScripts } from "./ServerScripts.ts"

const localHost =
  /^([^.]+|.*\.(localhost|local|internal|test)|(127|10|0)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/

export const spansOf = (facts: Facts): Array<Span> =>
  [...facts.get("during")].map((fact) => {
    const [start = 0, end = 0] = fact.split(" ").map(Number)
    return { start, end }
  })

interface Process {
  /** It ran none of the repository's code. */
  readonly isProxy: boolean
  readonly attribution: Attribution
  readonly loads: LateLoads
  readonly kept: KeptReads
}

export interface WorkSetting {
  readonly scripts: ServerScripts
  readonly repository: Repository
  /** When the first test began. */
  readonly firstTestStart: number
}

/** Shares out the work of all of a run's servers among its tests, as facts. */
export class ServerWork {
  /** What counts for every test. */
  readonly common = new Facts()
  private readonly logs: ReadonlyMap<string, ProcessLog>
  private readonly scripts: ServerScripts
  private readonly processes = new Map<string, Process>()
  /** The numbers that tests saw for themselves. */
  private readonly seen: ReadonlySet<ServerRequest | undefined>

  /** `witnesses` are the facts of all tests and of global set-up. */
  constructor(logs: ReadonlyMap<string, ProcessLog>, witnesses: ReadonlyArray<Facts>, setting: WorkSetting) {
    const { scripts, repository, firstTestStart } = setting
    this.logs = logs
    this.scripts = scripts
    const requestsIn = (all: ReadonlyArray<Facts>) =>
      all.flatMap((facts) => [...facts.get("numbered")].flatMap((fact) => this.requestOf(fact) ?? []))
    const seen = requestsIn(witnesses)
    const forwarded = requestsIn([...logs.values()].flatMap((log) => log.stretches.map((it) => it.facts)))
    const claimed = new Set([...seen, ...forwarded])
    this.seen = new Set(seen)

    for (const [id, log] of logs) {
      const attribution = new Attribution(log, claimed, firstTestStart)
      const common = new Set(attribution.common)
      const loads = new LateLoads(log.stretches, (stretch) => common.has(stretch), scripts, repository)
      const isProxy = !log.stretches.some((it) => it.facts.get("ran").size > 0)
      if (common.size < log.stretches.length)
        this.processes.set(id, { isProxy, attribution, loads, kept: new KeptReads(log) })
      for (const stretch of common) this.addStretch(this.common, stretch)
      for (const [key, isMeasured] of log.scripts) if (!isMeasured) this.common.add("ran", `${key} *`)
      if (log.hasFailed) this.common.addGap(["server"], { kind: "unrecorded-server", subject: "a Node process" })
    }
  }

  private requestOf(fact: string) {
    const [id = "", number] = fact.split(" ")
    return this.logs.get(id)?.requests.get(Number(number))
  }

  /** The origins that answered from outside every recorded process. */
  unrecordedIn(facts: Facts): Array<string> {
    const isRecorded = (origin: string) => {
      const { port, hostname } = new URL(origin)
      return localHost.test(hostname) && [...this.logs.values()].some((log) => log.ports.has(Number(port)))
    }
    const numbered = [...facts.get("numbered")]
    return [
      ...facts.get("unnumbered"),
      ...[...facts.get("upgraded")].filter((origin) => !isRecorded(origin)),
      // A server that another run started has numbers too.
      ...numbered.filter((fact) => !this.requestOf(fact)).map((fact) => fact.split(" ")[2] ?? "")
    ]
  }

  private addStretch(facts: Facts, stretch: LoggedStretch, ran: Iterable<string> = stretch.facts.get("ran")) {
    for (const fact of ran) facts.add("ran", fact)
    for (const fact of stretch.facts.get("gap")) facts.add("gap", fact)
    for (const { path } of stretch.reads) facts.add("read", path)
  }

  /** The stretches behind a test's requests, and behind those that one server then made of another. */
  private trace(test: Facts, spans: ReadonlyArray<Span>) {
    const numbers = new Set(test.get("numbered"))
    for (;;) {
      const before = numbers.size
      const shares = [...this.processes].map(([id, process]) => {
        const requests = [...numbers].flatMap((fact) => (fact.startsWith(id) && this.requestOf(fact)) || [])
        return { ...process, requests, stretches: process.attribution.of(requests, spans) }
      })
      for (const { facts } of shares.flatMap((share) => [...share.stretches]))
        for (const fact of facts.get("numbered")) if (!this.seen.has(this.requestOf(fact))) numbers.add(fact)
      if (numbers.size === before) return shares
    }
  }

  /** What counts for one test, besides `common`. */
  of(test: Facts): Facts {
    const facts = new Facts()
    const spans = spansOf(test)
    const over = spans.reduce((latest, { end }) => Math.max(latest, end), 0)
    for (const { isProxy, loads, kept, requests, stretches } of this.trace(test, spans)) {
      const own = [...stretches]
      // A server's own code may call a third party. What a bare proxy forwards to is the app, wherever it is.
      for (const subject of own.flatMap((stretch) => this.unrecordedIn(stretch.facts)))
        if (isProxy || localHost.test(new URL(subject).hostname))
          facts.addGap(["server"], { kind: "unrecorded-server", subject })

      const ran = new Set(own.flatMap((stretch) => [...stretch.facts.get("ran")]))
      const paths = [...ran].flatMap((fact) => this.scripts.executionsOf(fact).map(({ source }) => source.path))
      for (const stretch of own) this.addStretch(facts, stretch)
      for (const load of loads.behind(paths))
        if (load.stretch.start <= over) this.addStretch(facts, load.stretch, load.ran)
      for (const path of kept.of(requests, own)) facts.add("read", path)
    }
    return facts
  }
}
