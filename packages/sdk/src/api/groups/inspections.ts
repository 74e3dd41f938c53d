import { Narrowing, Steps } from "@vera/core/steps"
import { Id, line, optional } from "../fields.ts"
import { route } from "../Route.ts"
import { RunDetail } from "../runs/Run.ts"
import { idempotency, roleOption, runOptions } from "../runs/RunOptions.ts"

export const inspections = {
  start: route("POST /projects/:projectId/inspections", "Queue a look at a page. The run's result has it as `page`", {
    access: "member",
    input: {
      projectId: Id,
      ...optional({
        url: line(2000).annotations({ description: "Opened first. By default, the base URL" }),
        steps: Steps
      }),
      ...Narrowing.fields,
      ...roleOption,
      environment: runOptions.environment,
      baseUrl: runOptions.baseUrl,
      variables: runOptions.variables,
      ...idempotency
    },
    output: RunDetail
  })
}
