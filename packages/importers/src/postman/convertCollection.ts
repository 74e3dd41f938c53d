import { basename, dirname, resolve } from "node:path"
import { isCredentialName } from "@vera/core/plain"
import type { Step, StepTest } from "@vera/core/steps"
import * as Option from "effect/Option"
import { anyStatus } from "../code/page/network.ts"
import { Run } from "../code/Run.ts"
import { readBy, tidySteps } from "../code/suite/tidySteps.ts"
import { timeoutFor } from "../request/requestBody.ts"
import { changesData } from "../rules/applyRules.ts"
import { mapTest, reachedSteps } from "../rules/mapSteps.ts"
import type { Part } from "../source/convertEach.ts"
import { type Fields, fields, list, text, unlessEmpty } from "../source/loose.ts"
import { type Document, type Path, readSource } from "../source/readDocument.ts"
import { SourceError } from "../source/SourceError.ts"
import { slug } from "../write/FileNames.ts"
import { requestStep } from "./requestStep.ts"
import { readScript, type Script } from "./script/readScript.ts"
import type { Variables } from "./Variables.ts"

/** A request, with what it inherits from the folders above it. */
interface Item {
  readonly titlePath: ReadonlyArray<string>
  readonly path: Path
  readonly request: Fields
  readonly auth: Fields
  readonly behaviour: Fields
  readonly scripts: ReadonlyArray<Script>
}

/** Some exporters write a sole item or event without its list. */
const listed = (holder: Fields, key: string, path: Path): Array<readonly [Fields, Path]> =>
  Array.isArray(holder[key])
    ? list(holder[key]).map((it, index) => [fields(it), [...path, key, index]])
    : holder[key]
      ? [[fields(holder[key]), [...path, key]]]
      : []

const itemsIn = (node: Fields, above: Omit<Item, "request">, document: Document): Array<Item> => {
  const { path } = above
  const request = typeof node.request === "string" ? { url: node.request } : fields(node.request)
  const auth = fields(request.auth ?? node.auth)
  const scripts = listed(node, "event", path).flatMap(([event, at]): Array<Script> => {
    const exec = fields(event.script).exec ?? event.script
    const lines = (typeof exec === "string" ? [exec] : list(exec)).map(text)
    const starts = lines.flatMap((line, index) => line.split("\n").map(() => index))
    const sourceAt = (line: number) => document.at([...at, "script", "exec", starts[line - 1] ?? 0])
    const code = lines.join("\n")
    return event.disabled || !code.trim() ? [] : [{ isTest: event.listen === "test", code, sourceAt }]
  })
  const own = {
    ...above,
    auth: auth.type && auth.type !== "inherit" ? auth : above.auth,
    behaviour: { ...above.behaviour, ...fields(node.protocolProfileBehavior) },
    scripts: [...above.scripts, ...scripts]
  }
  if (!node.item) return [{ ...own, request }]
  return listed(node, "item", path).flatMap(([item, path], index) => {
    const titlePath = [...above.titlePath, text(item.name) || `Request ${index + 1}`]
    return itemsIn(item, { ...own, path, titlePath }, document)
  })
}

/** A script runs in a blank page, which is given no secret. */
const withoutSecretScripts = (steps: ReadonlyArray<Step>, isSecret: (name: string) => boolean, source: string) => {
  const reason = "A script computes with a credential, and steps send one only to the app"
  const step = (it: Step): Step =>
    it.action === "script" && readBy(it).some(isSecret) ? { action: "unconverted", source, reason } : it
  return mapTest({ name: "", steps }, { step }).steps
}

export interface Collection {
  readonly root: string
  readonly path: string
  readonly document: Document
  readonly variables: Variables
  /** The variables that are marked secret, by their names in steps. */
  readonly secrets: ReadonlySet<string>
}

const maxFileBytes = 2 ** 20

/**
 * Postman sends a collection's requests in order, with one set of variables and cookies. Where that can matter, the
 * collection is one test; otherwise each request is.
 */
export const convertCollection = ({ root, path, document, variables, secrets }: Collection): Part => {
  const collection = fields(document.value)
  const items = itemsIn(collection, { titlePath: [], path: [], auth: {}, behaviour: {}, scripts: [] }, document)
  if (items.length === 0) throw new SourceError("It has no requests")
  const readFile = (name: string) => {
    const content = Option.getOrUndefined(Option.liftThrowable(readSource)(root, resolve(dirname(path), name)))
    return content && content.length <= maxFileBytes && !basename(name).startsWith(".") ? content : undefined
  }
  // Newman passes any status that no test objects to. A collection with no tests would then check nothing.
  const hasTests = items.some((item) =>
    item.scripts.some((it) => it.isTest && /\btests?\b|\bexpect\b|\.to\./.test(it.code))
  )
  const expect = hasTests ? anyStatus : undefined
  const run = new Run(root)
  const toStep = (request: Fields) =>
    requestStep(request, { variables, readFile, auth: fields(request.auth), behaviour: {}, isFilled: true })

  const requests = items.map((item) => {
    const { titlePath, auth, behaviour } = item
    const note = titlePath.join(" › ")
    const source = () => document.at(item.path)
    variables.startRequest()
    const follow = (added: Map<string, string> | undefined) =>
      item.scripts
        .filter((script) => script.isTest === !added)
        .flatMap((script) =>
          readScript(script, { run, variables, name: titlePath.at(-1) ?? "", request: item.request, added, toStep })
        )
    const added = new Map<string, string>()
    const before = follow(added)
    const request = requestStep(item.request, { variables, auth, behaviour, readFile, added })
    if (!item.request.url) variables.problems.push("It has no URL")
    const after = follow(undefined)
    const stuck = variables.problems
      .splice(0)
      .map((why): Step => ({ action: "unconverted", source: source(), reason: `${note}: ${why}` }))
    const store = after.length > 0 ? { response: "$" } : undefined
    return { titlePath, steps: [...before, { ...request, note, expect, store }, ...stuck, ...after] }
  })

  const isSecret = (name: string) =>
    secrets.has(name) ||
    (isCredentialName(name) && (variables.defaults.has(name) || variables.credentials.some((it) => it.name === name)))
  const finish = (titlePath: ReadonlyArray<string>, given: ReadonlyArray<Step>, more: Partial<StepTest>) => {
    const name = titlePath.join(" › ")
    // Postman lets a script keep a value that is not there, so one that nothing reads must not fail the test.
    const [tidy = []] = tidySteps(run, [given])
    const steps = withoutSecretScripts(tidy, isSecret, document.file)
    return {
      origin: { file: document.file, titlePath },
      test: { name, ...more, variables: unlessEmpty(variables.defaultsOf(steps)), steps }
    }
  }
  const steps = requests.flatMap((it) => it.steps)
  const all = reachedSteps({ name: "", steps }, {})
  const usesCookies =
    items.some((item) => item.scripts.some((it) => /cookie/i.test(it.code))) ||
    all.some((it) => it.action === "http" && /cookie|session|log_?-?in|sign_?-?in/i.test(it.url))
  const isOrdered = items.length > 1 && (variables.isChained || usesCookies || (hasTests && all.some(changesData)))
  const title = text(fields(collection.info).name) || basename(path).replace(/\..*/, "")
  const tests = isOrdered
    ? [finish([title], steps, { timeoutMs: timeoutFor(items.length) })]
    : requests.map((it) => finish(it.titlePath, it.steps, { tags: unlessEmpty(it.titlePath.slice(0, -1).map(slug)) }))
  return { tests }
}
