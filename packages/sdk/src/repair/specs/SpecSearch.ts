import type { PlannedTest, TestCase } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import { type Flag, judgeProof, judgeSymptoms, overlap, type Refusal, refusal, type SpecPass } from "@vera/core/repair"
import type { Finding } from "../Repairer.ts"
import { findLost, gistOf } from "./findLost.ts"
import { isChecked, judgeUses, touchesOf } from "./judgeMends.ts"
import { type Mend, type MendSetting, newSymptomsOf, proposeMends } from "./Mend.ts"
import { touchesIn } from "./Touch.ts"
import type { Trial } from "./Trial.ts"

/** One variant of a test that failed, or that only uses an edited locator. */
export interface Subject extends PlannedTest {
  readonly test: TestCase
  readonly pass: SpecPass | undefined
  /** Its run without any edit, and its latest. */
  control?: Trial | undefined
  latest?: Trial | undefined
  /** Why its own failure gets no repair. */
  refusal?: Refusal | undefined
}

const hasPassed = (trial: Trial | undefined) => trial?.outcome.status === "passed"
const titleOf = ({ test }: Subject) => JSON.stringify(test.titlePath.at(-1))

/** Decides, from the runs so far, which edits to try next and which are proved. It runs nothing itself. */
export class SpecSearch {
  readonly mends: Array<Mend> = []
  private readonly barred = new Map<Mend, Refusal>()

  constructor(private readonly setting: MendSetting & { readonly loads: (spec: string, file: string) => boolean }) {}

  /** Whether a test may go through an edited call. Of one that has never passed, only its imports are known. */
  mayUse({ pass, test, latest }: Subject, { site, splice, selector, constant, reaches }: Mend): boolean {
    if (touchesIn(latest?.uses ?? []).some(({ link }) => reaches(link.site))) return true
    if (!pass) return this.setting.loads(test.file, splice.file)
    return touchesIn(pass.uses).some(({ link }) =>
      constant
        ? link.selector.includes(constant) || link.selector === selector
        : link.selector === selector && link.site?.file === site.file
    )
  }

  bar(mend: Mend, why: Refusal): void {
    if (!this.barred.has(mend)) this.barred.set(mend, why)
  }

  /** Takes a subject's run with the first `tried` edits, and adds those that its failure calls for. */
  async consider(subject: Subject, trial: Trial | undefined, tried: number): Promise<void> {
    subject.latest = trial
    if (tried === 0) subject.control = trial
    if (hasPassed(trial) || subject.refusal) return
    // What follows a failure in a serial group, or depends on it, runs once that is mended.
    if (trial?.outcome.status !== "failed") return
    const lost = findLost(trial, subject.pass?.uses ?? [])
    if ("reason" in lost) {
      const isAfterEdit = this.usedBy(subject).length > 0
      const symptom = subject.pass && judgeSymptoms(newSymptomsOf(trial, subject.pass))
      subject.refusal =
        symptom ?? (isAfterEdit ? refusal("still-fails", `The test fails with the repair too: ${gistOf(trial)}`) : lost)
      return
    }
    const failing = this.mends.slice(0, tried).find(({ reaches }) => reaches(lost.link.site))
    if (failing) {
      subject.refusal = refusal(
        "still-fails",
        `${titleOf(subject)} fails with ${failing.change.after} too: ${gistOf(trial)}`
      )
      return this.bar(failing, subject.refusal)
    }
    const proposed = await proposeMends(lost, trial, subject.pass, this.setting)
    if ("reason" in proposed) subject.refusal = proposed
    else
      for (const mend of proposed) if (!this.mends.some((it) => overlap(it.splice, mend.splice))) this.mends.push(mend)
  }

  /** Of a subject that fails with edits, and is not known to fail without them. */
  needsControl(subject: Subject): boolean {
    return !subject.control && subject.latest?.outcome.status === "failed" && this.usedBy(subject).length > 0
  }

  /** One finding for each of `tests`, once no edit is left to try. */
  conclude(tests: ReadonlyArray<TestCase>, subjects: ReadonlyArray<Subject>): Array<Finding> {
    const flags = new Map<Mend, Array<Flag>>(this.mends.map((it) => [it, [...it.change.flags]]))
    for (const subject of subjects)
      for (const mend of this.usedBy(subject)) {
        const verdict = this.judge(subject, mend)
        if ("reason" in verdict) this.bar(mend, { ...verdict, message: `${verdict.message} (In ${titleOf(subject)}.)` })
        else flags.get(mend)?.push(...verdict)
      }
    const isProved = (mend: Mend) =>
      subjects.some(({ latest }) => latest && hasPassed(latest) && isChecked(mend, latest))

    const refusalOf = (subject: Subject): Refusal | undefined => {
      const { control, latest, pass } = subject
      if (hasPassed(control)) return refusal("passes", "The test passes now.")
      if (subject.refusal && !(subject.refusal.reason === "no-record" && hasPassed(latest))) return subject.refusal
      if (!latest || !/passed|failed/.test(latest.outcome.status))
        return refusal("cannot-run", latest?.outcome.message ?? "Playwright left the test out.")
      const used = this.usedBy(subject)
      if (used.length === 0 && hasPassed(latest))
        return refusal("passes", "The test fails only some of the time, and no locator is the cause.")
      return (
        used.map((it) => this.barred.get(it)).find(Boolean) ??
        judgeProof({
          failure: hasPassed(latest) ? undefined : gistOf(latest),
          newSymptoms: pass ? newSymptomsOf(latest, pass) : { pageErrors: [], failedRequests: [] },
          unchecked: used.find((it) => !isProved(it))?.change.before
        })
      )
    }
    return tests.map((test): Finding => {
      const own = subjects.filter(({ id }) => id === test.id)
      const failing = own.filter(({ control }) => !hasPassed(control))
      const why = (failing.length > 0 ? failing : own).map(refusalOf).find(Boolean)
      if (why) return { test, refusal: why }
      const used = this.mends.filter((mend) => failing.some((it) => this.usedBy(it).includes(mend)))
      const changes = used.map((mend) => {
        // A row that shows a timestamp differs in every run.
        return { ...mend.change, flags: uniqueBy(flags.get(mend) ?? [], (it) => it.message.replace(/\d+/g, "0")) }
      })
      return {
        test,
        proven: { changes, splices: used.map(({ splice }) => splice), inputs: used.map(({ site }) => site.file) }
      }
    })
  }

  private usedBy({ latest, control }: Subject) {
    return latest && latest !== control ? this.mends.filter((mend) => touchesOf(mend, latest).length > 0) : []
  }

  /** What one test that uses an edit has against it. A failure of its own, further on, is nothing against it. */
  private judge(subject: Subject, mend: Mend): Refusal | ReadonlyArray<Flag> {
    const { control, latest, pass, refusal: own } = subject
    if (!latest) return []
    if (!hasPassed(latest))
      return hasPassed(control)
        ? refusal("breaks-others", `${mend.change.after} breaks a test that passes now: ${gistOf(latest)}`)
        : []
    // The edit would make green what was refused for this test.
    if (own && own.reason !== "no-record") return own
    return (pass && !hasPassed(control) && judgeSymptoms(newSymptomsOf(latest, pass))) || judgeUses(mend, latest, pass)
  }
}
