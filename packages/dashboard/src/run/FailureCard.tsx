import { describeTarget, type Failure } from "@vera/core/steps"

export const FailureCard = ({ failure, title }: { failure: Failure; title: string | undefined }) => {
  const { step, message, expected, seen, url, nearMisses } = failure
  const details = { Expected: expected, Seen: seen, Page: url }
  return (
    <section className="card failure tone-bad" aria-label="Failure">
      <h2>
        {title ? `Step ${step + 1} failed` : "It failed"} <code>{title}</code>
      </h2>
      <p>{message}</p>
      <dl>
        {Object.entries(details).map(
          ([label, text]) =>
            text !== undefined && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            )
        )}
        {nearMisses.length > 0 && (
          <div>
            <dt>Similar</dt>
            <dd>
              {nearMisses.map(({ target, text }) => describeTarget(target) + (text && ` shows “${text}”`)).join("\n")}
            </dd>
          </div>
        )}
      </dl>
    </section>
  )
}
