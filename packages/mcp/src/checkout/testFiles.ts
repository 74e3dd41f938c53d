import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { listStepSuite, stepFilesIn, stepFolder, withoutExtension } from "@vera/catalog"
import { StepLibrary } from "@vera/catalog/steps"
import { testName, VeraError } from "@vera/core"
import { checkTest, type StepTest } from "@vera/core/steps"
import { nearestHome, openHome } from "@vera/impact"
import * as Effect from "effect/Effect"
import { ToolError } from "../call/ToolError.ts"
import { testPreview } from "../reply/testPreview.ts"
import { type Change, unchanged } from "../Tool.ts"
import type { Checkout } from "./Checkout.ts"

export const homeOf = (checkout: Checkout) =>
  Effect.gen(function* () {
    const { root, cwd } = yield* checkout.settings
    return { root, cwd, home: yield* openHome(root, nearestHome(root, cwd), undefined) }
  })

export const holdsSecret = () =>
  new ToolError({ code: "steps_invalid", message: "The steps hold a secret's value. Write {{secret.NAME}}." })

/** A new file in `.vera/tests`. It replaces none, and holds no secret's value. */
export const planTestFile = (checkout: Checkout, test: StepTest) =>
  Effect.gen(function* () {
    const { root, home } = yield* homeOf(checkout)
    const content = `${JSON.stringify(test, null, 2)}\n`
    if ((yield* checkout.secrets).isIn(content)) return yield* holdsSecret()
    const library = new StepLibrary(root, home.folder)
    // Whether its variables and secrets exist depends on the environment, which a run picks.
    const faults = (it: StepTest) => checkTest(it).filter(({ code }) => code === "steps_invalid")
    const { test: whole } = yield* library.load({ value: test, name: "test" }, faults)

    const { suite } = yield* Effect.promise(() => listStepSuite(root, home))
    const twin = suite.tests.find((it) => testName(it) === test.name)
    if (twin) {
      const { test: there } = yield* library.load({ file: twin.file }, () => [])
      if (JSON.stringify(there) === JSON.stringify(whole)) return unchanged({ file: twin.file, name: test.name })
      return yield* new ToolError({
        code: "conflict",
        message: `${twin.file} has this name. Edit that file, or give another name.`
      })
    }
    const { FileNames, slug } = yield* Effect.promise(() => import("@vera/importers"))
    const taken = stepFilesIn(root, home.folder, "tests").map(withoutExtension)
    const file = `${new FileNames(taken).claim(posix.join(stepFolder(home.folder, "tests"), slug(test.name)))}.json`
    const apply = Effect.try({
      try: () => {
        mkdirSync(dirname(join(root, file)), { recursive: true })
        writeFileSync(join(root, file), content, { flag: "wx" })
        return {
          status: "saved",
          file,
          name: test.name,
          next: "Call run_tests on it, which records what it covers. Then commit it."
        }
      },
      catch: (cause) => new VeraError({ code: "store_unavailable", message: `Cannot write ${file}: ${cause}` })
    })
    return { preview: { file, ...testPreview(test) }, apply } satisfies Change
  })
