import type { Gap } from "@vera/core"

/** The things that a Playwright process can see happen. Each is a set of strings. */
export type FactKind =
  /** The key of a script that a page or worker loaded. */
  | "loaded"
  /** `<script key> <start>-<end>` for a function that ran; `<script key> *` when any part of the script may have. */
  | "ran"
  /** `<method> <URL without credentials and query>` */
  | "request"
  /** `<method> <URL without credentials and query> <status or network error>` */
  | "refused"
  /** An uncaught exception of a page or worker, without its stack. */
  | "threw"
  /** An origin that responded. */
  | "answered"
  /** `<process id> <number> <origin>` for a response that a recorded server numbered. */
  | "numbered"
  /** An origin that sent a response which none did. */
  | "unnumbered"
  /** `<origin> <milliseconds since the epoch>` for a page, script or style sheet that said when it was last modified. */
  | "dated"
  /** An origin that accepted a WebSocket. */
  | "upgraded"
  /** `<start> <end>`, in milliseconds since the epoch, of a time that the owner was running. */
  | "during"
  /** An origin that the test itself sent a page to. */
  | "visited"
  | "styleHook"
  | "text"
  | "language"
  /** A repository path. */
  | "read"
  /** `<channel> <kind> <subject>` */
  | "gap"

export type Channel = "browser" | "server" | "requests" | "styleHooks" | "texts"

export const pageChannels: ReadonlyArray<Channel> = ["browser", "requests", "styleHooks", "texts"]

export type FactLists = ReadonlyArray<readonly [FactKind, ReadonlyArray<string>]>

/** What one owner saw: a test, a hook, a browser context, a worker or global set-up. */
export class Facts {
  private readonly sets = new Map<FactKind, Set<string>>()

  add(kind: FactKind, value: string): void {
    this.sets.set(kind, (this.sets.get(kind) ?? new Set<string>()).add(value))
  }

  addGap(channels: ReadonlyArray<Channel>, { kind, subject }: Gap): void {
    for (const channel of channels) this.add("gap", `${channel} ${kind} ${subject}`)
  }

  addAll(lists: FactLists): this {
    for (const [kind, values] of lists) for (const value of values) this.add(kind, value)
    return this
  }

  get(kind: FactKind): ReadonlySet<string> {
    return this.sets.get(kind) ?? new Set()
  }

  gaps(channel: Channel): Array<Gap> {
    return [...this.get("gap")].flatMap((fact) => {
      const [blinded, kind, ...subject] = fact.split(" ")
      return blinded === channel ? { kind: kind as Gap["kind"], subject: subject.join(" ") } : []
    })
  }

  toLists(): FactLists {
    return [...this.sets].map(([kind, values]) => [kind, [...values]])
  }
}
