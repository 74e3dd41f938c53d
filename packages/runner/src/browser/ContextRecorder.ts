import { Facts } from "../channel/Facts.ts"
import type { Lasting } from "../inside/Owners.ts"
import { NetworkRecorder } from "./NetworkRecorder.ts"
import type { ServedScripts } from "./ServedScripts.ts"
import type { TargetRecorder } from "./TargetRecorder.ts"

/** One browser context. Its pages share cookies and storage, so each test that it overlaps gets all that it has seen. */
export class ContextRecorder implements Lasting {
  facts = new Facts()
  readonly targets = new Set<TargetRecorder>()
  /** By script id and URL: pages in one process share an isolate, and each take reports the scripts of them all. */
  readonly scriptKeys = new Map<string, string>()
  /** Names the scripts that its page loaded before it needed the debugger. */
  formerlyServed: ServedScripts | undefined
  readonly network: NetworkRecorder = new NetworkRecorder(this)

  async settle(): Promise<void> {
    await Promise.all([...this.targets].map((target) => target.settle()))
  }

  /** The other pages and frames that have run something, any of which may share a process with `target`. */
  neighboursOf(target: TargetRecorder): Array<TargetRecorder> {
    return target.isDocument ? [...this.targets].filter((it) => it !== target && it.isDocument && it.hasScripts) : []
  }
}
