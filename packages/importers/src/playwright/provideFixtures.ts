import { awaited, call } from "../code/language/calls.ts"
import { explore, returning } from "../code/language/control.ts"
import { guarded } from "../code/language/expressions.ts"
import { fieldsOf } from "../code/language/members.ts"
import type { Spec, Stage } from "../code/suite/Framework.ts"
import { api, fn, type Host, ignored, lookUp, record, Unknown, unsupported, type Value } from "../code/value/Value.ts"
import { type Fixture, type Need, needOf } from "./fixtures.ts"
import { applyOptions, contextOptions } from "./options.ts"
import { Pages } from "./pages.ts"
import { requestContextOf } from "./requests.ts"

/** The test that is being performed. It has `pages` once a fixture has opened its context. */
export interface Running {
  readonly stage: Stage
  readonly info: Host
  pages?: Pages
}

export const urlIn = ({ run }: Spec, value: Value): string | undefined => {
  const url = run.fixed(value)
  return typeof url === "string" && URL.canParse(url) ? url : undefined
}

/** Gives a test the suite's fixtures, over Playwright's own. `library` is what the `playwright` fixture holds. */
export const provideFixtures = (spec: Spec, state: Running, fixtures: ReadonlyArray<Fixture>, library: Value): Need => {
  const { run } = spec
  const { stage, info } = state
  const contextOf = (need: Need, more: Value, use: (pages: Pages) => void) =>
    need(contextOptions, (options) => {
      if (state.pages) unsupported("A test has one browser context, and this opens another")
      guarded(run, () => void applyOptions(spec, stage, { ...options, ...Object.fromEntries(fieldsOf(run, more)) }))
      state.pages = new Pages(spec, urlIn(spec, options.baseURL))
      use(state.pages)
    })
  const builtIn = (name: string, need: Need, use: (value: Value) => void) => {
    const another = (options: Value, pick: (pages: Pages) => Value) => {
      let made: Value
      contextOf(need, options, (pages) => {
        made = pick(pages)
      })
      return made
    }
    const plain: Record<string, () => Value> = {
      browserName: () => "chromium",
      isMobile: () => false,
      playwright: () => library,
      browser: () =>
        api("browser", {
          newContext: (it) => another(it, (pages) => pages.context),
          newPage: (it) => another(it, (pages) => pages.newPage()),
          ...ignored("close")
        })
    }
    if (name === "context") contextOf(need, undefined, (pages) => use(pages.context))
    else if (name === "page") need(["context"], () => use(state.pages?.opened[0] ?? state.pages?.newPage()))
    else if (name === "request")
      need(["baseURL", "extraHTTPHeaders"], (it) =>
        use(requestContextOf(run, urlIn(spec, it.baseURL), it.extraHTTPHeaders))
      )
    else
      use(
        lookUp(plain, name)?.() ??
          (contextOptions.includes(name) ? undefined : new Unknown(`The fixture "${name}" is not defined in the suite`))
      )
  }
  return needOf(fixtures, {
    builtIn,
    run: ({ name, value }, values, use) => {
      if (name === "storageState") {
        // How the session is made is the role's affair. Only its file's name is wanted.
        let path: Value = new Unknown("The path of a saved session is not known")
        explore(run, () =>
          returning(
            call(run, value, [
              record(values),
              fn((it) => {
                path = it
              }),
              info
            ])
          )
        )
        return use(path)
      }
      let isUsed = false
      const give = fn((it) => {
        if (isUsed) unsupported(`The fixture "${name}" is handed over in more than one place`)
        isUsed = true
        run.frame = undefined
        use(awaited(run, it))
      })
      stage.call(value, [record(values), give, info])
      return isUsed ? undefined : use(run.lose(`The fixture "${name}" could not be followed to its value`))
    }
  })
}
