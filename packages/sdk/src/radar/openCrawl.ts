import { tmpdir } from "node:os"
import { resolve } from "node:path"
import { secretsOf } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { nearestHome, openHome, previewHome, rootWithoutGit, type WorkspaceOptions } from "@vera/impact"
import type { ScanOptions } from "@vera/radar"
import { makeStepRunner, startApp } from "@vera/runner"
import * as Effect from "effect/Effect"
import { projectVault } from "../role/projectVault.ts"
import { takeTurn } from "../run/takeTurn.ts"
import { openStepCheckout } from "../steps/openStepCheckout.ts"
import type { CrawlOptions } from "./RadarReport.ts"
import { readTestUses } from "./readTestUses.ts"

const progressEveryMs = 5000

/** Where the user stands, and as whom. It needs neither git nor settings. */
export const findPlace = Effect.fnUntraced(function* (options: WorkspaceOptions, given: Pick<CrawlOptions, "role">) {
  const cwd = resolve(options.cwd ?? ".")
  const checkout = yield* openStepCheckout(options)
  const root = checkout?.root ?? rootWithoutGit(cwd)
  const home = yield* previewHome(yield* openHome(root, nearestHome(root, cwd), options.env), options, cwd)
  const role = given.role === null ? undefined : (given.role ?? home.environment.role)
  return { root, home, role, envFiles: [...(checkout?.snapshot.ignored ?? [])] }
})

/** Starts the app and a browser for a crawl on this machine, until the scope closes. */
export const openCrawl = Effect.fnUntraced(function* (options: WorkspaceOptions, given: CrawlOptions) {
  const { root, home, role, envFiles } = yield* findPlace(options, given)
  const uses = yield* readTestUses(root, home, options)
  const { baseUrl = uses.baseUrl, radar } = home.environment
  if (baseUrl === undefined) {
    const choice =
      home.environmentNames.length > 1
        ? `, or choose an environment with --env: ${home.environmentNames.join(", ")}`
        : ""
    return yield* new VeraError({
      code: "usage",
      message: `Vera does not know where the app runs. Give --base-url${choice}.`
    })
  }
  const { maxPages = radar?.maxPages, samples = radar?.samples } = given
  const environment = { ...home.environment, baseUrl, radar: { ...radar, maxPages, samples } }
  const redactor = secretsOf({ root, environment, envFiles })
  const onOutput = (text: string) => options.onProgress?.(text.trimEnd())
  yield* takeTurn(root, onOutput)
  yield* startApp({ root, environment }, { ...process.env, ...environment.variables }, redactor)
  const runner = yield* makeStepRunner({ artifactsDir: tmpdir(), workers: 1, redactor })

  const { origin } = new URL(baseUrl)
  options.onProgress?.(`Crawling ${origin}${role ? ` as ${role}` : ""}`)
  let toldAtMs = performance.now()
  const onProgress: ScanOptions["onProgress"] = ({ pageCount }) => {
    if (performance.now() - toldAtMs < progressEveryMs) return
    toldAtMs = performance.now()
    options.onProgress?.(`Read ${count(pageCount, "page")}`)
  }
  const urls = new Set(uses.tests.flatMap((it) => [...it.urls, ...it.touched.flatMap(({ url }) => url ?? [])]))
  const seeds = [...urls].filter((it) => URL.parse(it, baseUrl)?.origin === origin)
  const job = { environment, role: role ?? null, seeds }
  return { root, home, role, origin, uses, runner, job, tools: { vault: projectVault(root, home), onProgress } }
})
