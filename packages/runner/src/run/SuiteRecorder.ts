import type { Secrets } from "@vera/catalog/inside"
import type { Job, Recording } from "@vera/core"
import { Scripts } from "../browser/Scripts.ts"
import { type FactLists, Facts } from "../channel/Facts.ts"
import { recordingSetting } from "../recording/recordingSetting.ts"
import { type RecordingSetting, reachedOrigins, toRecording } from "../recording/toRecording.ts"
import type { ServerLogs } from "../server/ServerLogs.ts"
import type { Trail } from "./Trail.ts"

/** Gathers the footprints of one job's step tests. */
export class SuiteRecorder {
  readonly scripts: Scripts
  private readonly setting: RecordingSetting
  private readonly root: string
  private readonly mustLogIn: boolean
  private readonly roles = new Map<string, Facts>()
  private readonly reached = new Set<string>()
  /** Tests mostly see the same things, and a long run keeps one copy of each. */
  private readonly strings = new Map<string, string>()
  /** What tells whose work a server did. Absent once that is decided. */
  private witnesses: Array<Facts> | undefined = []

  constructor(job: Job, secrets: Secrets, serverLogs: ServerLogs, mustLogIn: boolean) {
    this.root = job.root
    this.mustLogIn = mustLogIn
    this.setting = recordingSetting(job, secrets, serverLogs)
    const { maps } = this.setting
    this.scripts = new Scripts({
      send: (message) => {
        if (message.type === "script") maps.add(message.script)
        else if (message.type === "functions") maps.shapes.add(message.script, message.shapes)
      },
      // The app outlives every test here, so none waits for its source maps.
      flush: async () => {}
    })
  }

  trail(): Trail {
    const factsOfRole = (name: string) => {
      const facts = this.roles.get(name) ?? new Facts()
      this.roles.set(name, facts)
      return facts
    }
    const { root, mustLogIn } = this
    return { root, mustLogIn, facts: new Facts(), redactor: this.setting.secrets.scope(), factsOfRole }
  }

  private intern(value: string) {
    const known = this.strings.get(value)
    if (known === undefined) this.strings.set(value, value)
    return known ?? value
  }

  /** Gives the app's origins that this test was the first to reach, and its recording, which waits for `conclude`. */
  finish({ facts, redactor }: Trail, role: string | undefined) {
    const urls = reachedOrigins(facts, this.setting.isApp).filter((url) => !this.reached.has(url))
    for (const url of urls) this.reached.add(url)
    const lists: FactLists = facts
      .toLists()
      .map(([kind, values]) => [kind, this.witnesses ? values.map((it) => this.intern(it)) : values])
    this.witnesses?.push(new Facts().addAll(lists.filter(([kind]) => kind === "numbered" || kind === "during")))
    return { urls, read: this.reader(lists, role, redactor) }
  }

  private reader(lists: FactLists, role: string | undefined, secrets: Secrets) {
    return (): Promise<Recording> => {
      const inherited = (role !== undefined && this.roles.get(role)?.toLists()) || []
      return toRecording(new Facts().addAll(lists).addAll(inherited), { ...this.setting, secrets })
    }
  }

  /** Call it once no recorded server will do more for a test. */
  conclude(): void {
    this.setting.servers.conclude([...(this.witnesses ?? []), ...this.roles.values()])
    this.witnesses = undefined
  }
}
