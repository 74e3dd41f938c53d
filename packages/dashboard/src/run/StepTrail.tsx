import { describeStep, type StepResult, type StepTest } from "@vera/core/steps"
import { useEffect, useRef } from "react"
import { useHotkeys } from "react-hotkeys-hook"
import { setParams } from "../shell/Navigation.tsx"
import { duration } from "../ui/format.ts"
import { StatusIcon } from "../ui/Status.tsx"

/** The test's own steps that have no result. */
const stepsAhead = (test: StepTest | undefined, results: ReadonlyArray<StepResult>) => {
  const begun = new Set(results.map(({ path }) => path.slice(0, 2).join()))
  return (["setup", "steps", "cleanup"] as const)
    .flatMap((part) => (test?.[part] ?? []).map((step, at) => ({ key: `${part},${at}`, step })))
    .filter(({ key }) => !begun.has(key))
}

export const StepTrail = (props: {
  steps: ReadonlyArray<StepResult>
  test: StepTest | undefined
  current: number
  isRunning: boolean
}) => {
  const { steps, current, isRunning } = props
  const list = useRef<HTMLOListElement>(null)
  const pick = (at: number) => steps[at] && setParams({ step: `${at + 1}`, view: undefined })
  useHotkeys("j", () => pick(current + 1), [current, steps])
  useHotkeys("k", () => pick(current - 1), [current, steps])
  useEffect(() => {
    // Only the list scrolls: the page stays where it is.
    const [box, item] = [list.current, list.current?.children[current]]
    if (box && item instanceof HTMLElement)
      box.scrollTop = Math.min(
        item.offsetTop,
        Math.max(box.scrollTop, item.offsetTop + item.offsetHeight - box.clientHeight)
      )
  }, [current])
  return (
    <section className="trail" aria-label="Steps">
      <div className="section-head">
        <h2 className="grow">Steps</h2>
        <small className="keys">
          <kbd>J</kbd> <kbd>K</kbd> to move
        </small>
      </div>
      <ol ref={list}>
        {[...steps.entries()].map(([at, { title, status, depth, durationMs }]) => (
          <li key={at}>
            <button
              type="button"
              aria-current={at === current ? "step" : undefined}
              style={{ paddingLeft: 10 + Math.min(depth, 6) * 16 }}
              onClick={() => pick(at)}
            >
              <StatusIcon status={status} />
              <code className="grow">{title}</code>
              <small>{duration(durationMs)}</small>
            </button>
          </li>
        ))}
        {stepsAhead(props.test, steps).map(({ key, step }, at) => (
          <li key={key}>
            <div className="muted">
              <StatusIcon
                status={isRunning && at === 0 ? "running" : "queued"}
                label={isRunning && at === 0 ? "Running" : "Not run"}
              />
              <code className="grow">{describeStep(step)}</code>
            </div>
          </li>
        ))}
      </ol>
    </section>
  )
}
