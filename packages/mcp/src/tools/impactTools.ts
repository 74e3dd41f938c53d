import type { Report } from "@vera/core"
import { pathMatcher } from "@vera/impact"
import type { ReleaseVerdict } from "@vera/sdk"
import { allPages, optional } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalid } from "../call/ToolError.ts"
import { capped, type Reply, some } from "../reply/Reply.ts"
import { tool } from "../Tool.ts"
import type { Team } from "../team/Team.ts"
import { described, inEnvironment, inProject, Ref } from "./fields.ts"

const impactOf = ({ base, totalTests, changes, tests, rules, lostSelectors, warnings }: Report): Reply => {
  const unreached = changes.filter((it) => it.effect === "unreached" || it.unreached.length > 0)
  const everything = changes.filter(({ effect }) => effect === "global" || effect === "blind")
  return {
    base: base?.ref,
    changedFiles: changes.length,
    selected: `${tests.length} of ${totalTests}`,
    tests: capped(
      tests.map(({ name, file, reasons: [why] }) => ({
        name,
        file,
        why: why && oneLine(`${why.path ?? why.kind}: ${why.detail}`, 160)
      })),
      15
    ),
    selectsEveryTest: some(
      capped(
        everything.map(({ path, detail }) => `${path}: ${detail}`),
        5
      )
    ),
    untested: some(
      capped(
        unreached.map(({ path, unreached }) => ({
          path,
          code: some(
            capped(
              unreached.map((it) => it.name),
              5
            )
          )
        })),
        15
      )
    ),
    rules: some(capped(rules.map(({ id, status, statement }) => ({ id, status, statement })))),
    lostSelectors: some(
      capped(
        lostSelectors.map(({ value, path, usedAt }) => ({ value, path, usedAt: capped(usedAt, 3) })),
        5
      )
    ),
    warnings: some(capped(warnings, 3))
  }
}

/** The tests that ran code of a file, by the default branch's map. */
const reachersOf = (team: Team, projectId: string, subject: string) =>
  Effect.forEach(["browser", "server"] as const, (channel) =>
    team.api.maps.reachers({ projectId, channel, subject, limit: 200 }).pipe(
      Effect.map(({ items }) => items.map(({ testKey }) => testKey)),
      Effect.catchIf(
        ({ code }) => code === "not_found",
        () => Effect.succeed([])
      )
    )
  ).pipe(Effect.map((lists) => lists.flat()))

const verdictOf = ({ ship, exitCode, exitReason, head, environment, criteria }: ReleaseVerdict): Reply => ({
  ship,
  exitCode,
  commit: head.commit,
  environment,
  untrusted: { reason: exitReason, criteria: criteria.map((it) => ({ ...it, items: some(capped(it.items, 10)) })) }
})

export const impactTools = [
  tool("check_impact", "Map a diff to the tests and rules that it touches, and to untested code. Runs nothing.", {
    kind: "read",
    input: {
      ...optional({
        base: Ref,
        files: described(Schema.Array(Ref).pipe(Schema.maxItems(200)), "Needed where Vera has no checkout")
      }),
      ...inProject
    },
    *onServer({ files, ...input }, team) {
      if (!files?.length)
        return yield* invalid('The server has no diff. Give "files": the changed paths, from the repository\'s root.')
      const projectId = yield* team.projectId(input.projectId)
      const reach = yield* Effect.forEach(files, (it) =>
        reachersOf(team, projectId, it.replaceAll("\\", "/").replace(/^\.\//, ""))
      )
      const touched = (yield* allPages((paging) => team.api.rules.list({ projectId, ...paging }))).filter(({ paths }) =>
        files.some(pathMatcher({ folder: "" }, paths))
      )
      return {
        tests: capped([...new Set(reach.flat())]),
        unmapped: some(capped(files.filter((_, at) => reach[at]?.length === 0))),
        rules: some(touched.map(({ key, statement, tests }) => ({ id: key, statement, serverTests: tests }))),
        next: 'This is by whole files, and knows the repository\'s tests alone. For an unmapped file any test may be needed. "vera-agent check" in the checkout is exact.'
      }
    },
    *inCheckout({ base, files }, checkout) {
      const report = yield* checkout.vera().check({ base, files: some(files) })
      // `affected` goes by the default base, which may select other tests.
      const runner = base
        ? '"npx vera-agent check --run --local" with this --base'
        : some(files)
          ? '"npx vera-agent check --run --local" with these --files'
          : "run_tests with affected: true"
      return { ...impactOf(report), next: `Nothing was run. ${runner} runs these. Untested code is not safe code.` }
    }
  }),

  tool("check_release", "Say whether a commit can ship, and why. Runs nothing.", {
    kind: "read",
    input: {
      ...optional({
        base: described(Ref, "The last release's tag, in a checkout"),
        commit: described(Ref, "A full hash, on the server")
      }),
      ...inEnvironment
    },
    isForServer: ({ commit, base }) => commit !== undefined && base === undefined,
    *onServer({ commit, environment, ...input }, team) {
      if (!commit) return yield* invalid('The server has no checkout. Give "commit".')
      const verdict = yield* team.api.releases.get({ projectId: yield* team.projectId(input.projectId), commit })
      if (environment !== undefined && environment !== verdict.environment)
        return yield* invalid(
          'The commit was not last checked in that environment. Run "release-check" with its --env.'
        )
      return verdictOf(verdict)
    },
    *inCheckout({ base, commit, environment }, checkout) {
      if (!base || commit)
        return yield* invalid('Give "base" alone, such as the last tag. The commit that is checked out is judged.')
      return verdictOf(yield* checkout.vera({ env: environment }).releaseCheck({ base }))
    }
  })
]
