import { api, CoverageKind, Name, optional } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Checkout } from "../checkout/Checkout.ts"
import { capped, paged, pageSize, some } from "../reply/Reply.ts"
import { tool } from "../Tool.ts"
import { cursor, described, inProject, Ref, Refs } from "./fields.ts"

const claimedRules = (checkout: Checkout) =>
  Effect.map(Effect.all([checkout.settings, checkout.vera().listTests()]), ([{ rules }, tests]) =>
    rules.map((rule) => ({
      ...rule,
      tests: tests.filter((it) => !it.isSkipped && it.tags.includes(`rule:${rule.id}`)).length
    }))
  )

export const coverageTools = [
  tool("list_rules", "List the product's rules, with how many tests claim each.", {
    kind: "read",
    input: { ...inProject, cursor },
    addsServer: true,
    isForServer: ({ cursor }) => cursor !== undefined,
    *onServer({ cursor, ...input }, team) {
      const page = yield* team.api.rules.list({
        projectId: yield* team.projectId(input.projectId),
        cursor,
        limit: pageSize
      })
      return paged("rules", page, ({ key, statement, paths, tests }) => ({
        id: key,
        statement,
        paths: some(paths),
        tests
      }))
    },
    *inCheckout(_, checkout) {
      return { rules: capped(yield* claimedRules(checkout), 60) }
    }
  }),

  tool("create_rule", "Add a rule that must stay true. Tests claim its id under options.rules.", {
    kind: "add",
    input: {
      id: Name,
      statement: Schema.String,
      ...optional({ paths: described(Refs, "Globs of its code") }),
      ...inProject
    },
    *onServer({ id: key, statement, paths, ...input }, team) {
      const rule = { projectId: yield* team.projectId(input.projectId), key, statement, paths }
      return yield* team.propose(api.rules.create, rule, { id: key, statement, paths }, () => ({
        status: "saved",
        id: key
      }))
    }
  }),

  tool("get_coverage_gaps", "List the rules, journeys, pages and files that no test protects.", {
    kind: "read",
    input: inProject,
    addsServer: true,
    *onServer(input, team) {
      const projectId = yield* team.projectId(input.projectId)
      const gapsOf = (kind: CoverageKind) =>
        Effect.map(team.api.coverage.map({ projectId, kind, limit: 15 }), ({ items, tallies }) => {
          const gaps = items.flatMap(({ name, status, detail }) =>
            status === "covered" ? [] : { name, status, detail }
          )
          return [kind, { ...tallies[kind], gaps: some(gaps) }]
        })
      return { untrusted: Object.fromEntries(yield* Effect.forEach(CoverageKind.literals, gapsOf)) }
    },
    *inCheckout(_, checkout) {
      const rules = yield* claimedRules(checkout)
      const { isRecorded, files } = yield* Effect.catchIf(
        checkout.vera().findGaps(),
        ({ code }) => code === "no_tests",
        () => Effect.succeed({ isRecorded: false, files: [] })
      )
      const unreached = files.map(({ path, functions }) => ({ path, functions: capped(functions, 4) }))
      return {
        rules: {
          total: rules.length,
          unclaimed: capped(rules.flatMap(({ id, statement, tests }) => (tests > 0 ? [] : { id, statement })))
        },
        files: isRecorded ? capped(unreached, 20) : undefined,
        next: isRecorded ? undefined : "No test is recorded, so no file can be judged. Call run_tests first."
      }
    }
  }),

  tool(
    "create_journey",
    "Name a path through the app on the coverage map. It never runs: to run on a timer, schedule a suite.",
    {
      kind: "add",
      input: { name: Name, pages: described(Schema.NonEmptyArray(Ref), "Such as /orders/:id"), ...inProject },
      *onServer({ name, pages, ...input }, team) {
        const journey = { projectId: yield* team.projectId(input.projectId), name, pages }
        return yield* team.propose(
          api.journeys.create,
          journey,
          { name, pages, runs: "never" },
          ({ id, coverage }) => ({
            status: "saved",
            journeyId: id,
            coverage: coverage.status,
            pages: coverage.pages
          })
        )
      }
    }
  )
]
