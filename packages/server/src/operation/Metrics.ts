import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { collectDefaultMetrics, Registry } from "prom-client"

/** What `/metrics` shows. Register a metric with `registers: [yield* Metrics]`; no label may hold an id or a name. */
export class Metrics extends Context.Tag("vera/server/Metrics")<Metrics, Registry>() {}

export const ProcessMetrics = Layer.sync(Metrics, () => {
  const register = new Registry()
  collectDefaultMetrics({ register })
  return register
})
