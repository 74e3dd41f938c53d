import type { Step, Target } from "@vera/core/steps"
import { claim, parseClaim } from "../code/assertion/chai.ts"
import { checks } from "../code/assertion/checks.ts"
import { expectPage } from "../code/assertion/expectations.ts"
import { call, invoke } from "../code/language/calls.ts"
import { branch, choose, retrying } from "../code/language/control.ts"
import { fixedText, itemsOf, listOf, milliseconds, option, optionsOf, setMember } from "../code/language/members.ts"
import { binary } from "../code/language/operators.ts"
import { iterate } from "../code/language/statements.ts"
import { atPath } from "../code/library/lodash.ts"
import { firstOf, type Root, refine, sequenceOf } from "../code/page/targets.ts"
import type { Matches } from "../code/page/traversal.ts"
import type { Run } from "../code/Run.ts"
import type { Spec } from "../code/suite/Framework.ts"
import { Cell } from "../code/value/Journal.ts"
import { quoted, regexIn, regexOf } from "../code/value/residual.ts"
import {
  Choice,
  Dynamic,
  each,
  Host,
  isCallable,
  isRecord,
  lookUp,
  type Methods,
  Obj,
  refuse,
  unsupported,
  type Value
} from "../code/value/Value.ts"
import { elementCommands } from "./elementCommands.ts"
import { changesElements, jQueryOf, jQueryPlugin, matchesOf, traversals } from "./jquery.ts"
import { sizzle } from "./sizzle.ts"

/** What a command yields. */
export interface Subject {
  readonly read: () => Value
  /** Whether reading it again may give something else, so that an assertion on it waits. */
  readonly isLive?: boolean | undefined
  /** The step by which Cypress expects it to exist, until a later command does so anyway or expects otherwise. */
  readonly implied?: Step | undefined
  /** What must exist even where the subject must not. */
  readonly parent?: Target | undefined
  readonly timeoutMs?: number | undefined
  /** The name under which steps await an intercept's requests. */
  readonly route?: string | undefined
}

/** One test's own. */
export class TestState {
  readonly aliases = new Obj()
  /** The latest command, which is what a callback yields unless it returns something. */
  readonly latest = new Cell(undefined)
  within: Target | undefined
  hasPage = false
  answersDialogs = false
  constructor(readonly context: Obj) {}
}

export interface Cy extends Spec {
  state: TestState
  /** The folder of the config. */
  folder: string
  /** The suite's own commands, and those that start a chain. */
  readonly command: (
    name: string,
    subject: Subject | undefined,
    builtIn: Methods[string] | undefined
  ) => Methods[string] | undefined
}

const subjects = new WeakMap<object, Subject>()
export const subjectOf = (value: Value): Subject | undefined =>
  value instanceof Host ? subjects.get(value) : undefined
export const fixed = (value: Value): Subject => ({ read: () => value })

/** Calls back, and gives what Cypress would yield from the callback. */
export const yieldOf = (cy: Cy, work: () => Value, otherwise: Subject): Subject => {
  const { run, state } = cy
  run.journal.write(state.latest, undefined)
  const returned = work()
  const settle = (value: Value, fallback: () => Subject): Subject => {
    if (!(value instanceof Choice)) return value === undefined ? fallback() : (subjectOf(value) ?? fixed(value))
    return { read: () => choose(run, value.when, settle(value.yes, fallback).read, settle(value.no, fallback).read) }
  }
  const latest = state.latest.value
  return settle(returned, () => settle(latest, () => ({ ...otherwise, implied: undefined })))
}

export const elementsAt = (cy: Cy, matches: Matches, options?: Value, parent?: Target): Host => {
  const { run } = cy
  const timeoutMs = milliseconds(run, option(run, options, "timeout"))
  const implied = run.emit({ action: "expect", target: firstOf(matches.target), attached: true, timeoutMs })
  return chainOf(cy, { ...fixed(jQueryOf(run, matches)), isLive: true, implied, parent, timeoutMs })
}

/** The first of the deepest elements that hold a text, or the button, link or label around it. */
export const containing = (run: Run, root: Root, args: Array<Value>): Target => {
  const given = args.filter((it) => !isRecord(it))
  const [selector, text] = given.length > 1 ? given : [undefined, given[0]]
  const flags = optionsOf(run, args.find(isRecord), "matchCase includeShadowDom").flag("matchCase") === false ? "i" : ""
  const regex = regexIn(text)
  // Cypress matches against text whose white space is collapsed.
  const loosened =
    typeof regex?.source === "string"
      ? regex.source.replace(/^\^/, "^\\s*").replace(/(?<!\\)\$$/, "\\s*$")
      : regex?.source
  const pattern = run.pattern(
    regex
      ? regexOf(loosened, regex.flags.includes("i") ? regex.flags : regex.flags + flags)
      : regexOf(quoted(text, true), flags)
  )
  if (selector === undefined)
    return {
      within: { text: pattern, ...root, nth: 0 },
      xpath: "(ancestor::*[self::button or self::a or self::label][1] | self::*)[1]",
      nth: 0
    }
  const holding = (from: Root, isSelf = false) => refine(sizzle(run, selector, from, isSelf), { hasText: pattern })
  const deepest = (from: Root, isSelf = false) => refine(holding(from, isSelf), { hasNot: holding({}) })
  return firstOf(root.within ? refine(deepest(root), { or: deepest(root, true) }) : deepest(root))
}

/** Testing Library's queries, which match whole texts. */
export const libraryQueries = (cy: Cy, root: () => Root): Methods => {
  const { run } = cy
  const ways = {
    Role: "role",
    Text: "text",
    LabelText: "label",
    PlaceholderText: "placeholder",
    AltText: "altText",
    Title: "title",
    TestId: "testId"
  }
  const query = (way: string) => (text: Value, options: Value) => {
    const { get, flag } = optionsOf(run, options, way === "role" ? "name hidden level" : "exact")
    const name = get("name") === undefined ? undefined : run.pattern(get("name"))
    const level = typeof get("level") === "number" ? Number(get("level")) : undefined
    const own =
      way === "role"
        ? { role: fixedText(run, text, "A role"), name, level, includeHidden: flag("hidden") }
        : { [way]: run.pattern(text) }
    return elementsAt(cy, { target: { ...own, exact: flag("exact") ?? true, ...root() } }, options)
  }
  return Object.assign(
    {},
    ...Object.entries(ways).map(([name, way]) => each(`findBy${name} findAllBy${name}`, () => query(way)))
  )
}

const childCommands = (cy: Cy, subject: Subject): Methods => {
  const { run, state } = cy
  const { read, timeoutMs } = subject
  const same = () => chainOf(cy, { ...subject, implied: undefined })
  const waiting = <A>(work: () => A) => (subject.isLive ? retrying(run, timeoutMs, work) : work())
  const elements = () => {
    const value = read()
    return matchesOf(run, value) ?? refuse(value, "The subject of a command on elements")
  }
  /** The next step waits for these elements anyway. */
  const handOver = (options?: Value) =>
    (timeoutMs === undefined || option(run, options, "timeout")) && run.retract(subject.implied)
  const back = (work: Value, args: Array<Value>) =>
    chainOf(
      cy,
      yieldOf(cy, () => call(run, work, args, state.context), subject)
    )
  const should = (first: Value, ...args: Array<Value>) => {
    if (isCallable(first)) {
      waiting(() => call(run, first, [read()], state.context))
      return same()
    }
    const made = parseClaim(run, first, args)
    const isCounting = /^exists?$|^length/.test(made.name) || made.flags.has("length")
    const isOfElements = subject.implied?.action === "expect" && subject.implied.target !== undefined
    const needsOne = isOfElements && !isCounting && (made.flags.has("not") || /^(text|html|hidden)$/.test(made.name))
    if (!needsOne && run.retract(subject.implied) && subject.parent && isCounting)
      expectPage(run, { target: firstOf(subject.parent), attached: true })
    const next = (value: Value) => claim(run, value, made, jQueryPlugin(run))
    const isSame = waiting(() => {
      const value = read()
      return next(value) === value
    })
    return isSame ? same() : chainOf(cy, { ...subject, implied: undefined, read: () => next(read()) })
  }
  const derived = (get: () => Value, options?: Value, mustExist = false) => {
    const next = {
      read: get,
      isLive: subject.isLive,
      timeoutMs: milliseconds(run, option(run, options, "timeout")) ?? timeoutMs
    }
    const check = () => checks.present(run, get(), undefined, false)
    const [implied, ...more] = mustExist
      ? run.capture(() => (subject.isLive ? retrying(run, next.timeoutMs, check) : check()))
      : []
    if (implied) run.steps.push(implied, ...more)
    return chainOf(cy, { ...next, implied: more.length === 0 ? implied : undefined })
  }
  const traversal =
    (name: string) =>
    (...args: Array<Value>) => {
      const from = elements()
      const options = args.find(isRecord)
      handOver(options)
      return elementsAt(
        cy,
        traversals(run, from)[name]?.(args.find((it) => it !== options)) ?? from,
        options,
        /^(first|last|eq)$/.test(name) ? subject.parent : from.target
      )
    }
  const act =
    (name: string) =>
    (...args: Array<Value>) => {
      const { target } = elements()
      handOver(args.find(isRecord))
      elementCommands(cy, target, cy.folder)[name]?.(...args)
      return same()
    }
  return {
    ...each(Object.keys(traversals(run, { target: {} })).join(" "), traversal),
    ...each(Object.keys(elementCommands(cy, {}, "")).join(" "), act),
    ...libraryQueries(cy, () => ({ within: elements().target })),
    ...each("should and", () => should),
    ...each("shadow debug pause", () => same),
    contains: (...args) => {
      if (read() === undefined) return cy.command("contains", undefined, undefined)?.(...args)
      const { target } = elements()
      handOver(args.find(isRecord))
      return elementsAt(cy, { target: containing(run, { within: target }, args) }, args.find(isRecord), target)
    },
    // biome-ignore lint/suspicious/noThenProperty: it is Cypress's command
    then: (...args) => back(args.at(-1), [read()]),
    spread: (work) => back(work, itemsOf(run, read())),
    each: (work) => {
      const value = read()
      const target = matchesOf(run, value)?.target
      const list = target ? sequenceOf(run, target, (it) => jQueryOf(run, { target: it })) : listOf(run, value)
      iterate(run, list, (item, index) => {
        const result = call(run, work, [item, index, value], state.context)
        const isLast = result instanceof Dynamic || result === false ? binary(run, "===", result, false) : false
        // What a pass yields goes nowhere.
        run.journal.write(state.latest, undefined)
        return branch(
          run,
          isLast,
          () => ({ kind: "break", when: true }),
          () => undefined
        )
      })
      return same()
    },
    within: (...args) => {
      const outer = state.within
      state.within = elements().target
      try {
        call(run, args.at(-1), [read()], state.context)
      } finally {
        state.within = outer
      }
      return same()
    },
    its: (path, options) => derived(() => atPath(run, read(), path), options, path !== "length"),
    invoke: (...given) => {
      const [options, [path, ...args]] = isRecord(given[0]) ? [given[0], given.slice(1)] : [undefined, given]
      const keys = fixedText(run, path, "A method's name").split(".")
      const name = keys.pop() ?? ""
      const get = () => invoke(run, keys.length > 0 ? atPath(run, read(), keys.join(".")) : read(), name, args)
      const isQuery =
        subject.implied?.action === "expect" || read() instanceof Host
          ? !changesElements(name, args)
          : /^(get|has|to|trim|replace|split|match|slice|sub)/.test(name)
      return isQuery ? derived(get, options) : chainOf(cy, fixed(get()))
    },
    as: (alias) => {
      const name = fixedText(run, alias, "An alias")
      const chain = chainOf(cy, subject)
      setMember(run, state.aliases, name, chain)
      setMember(run, state.context, name, read())
      return chain
    },
    end: () => chainOf(cy, fixed(undefined)),
    wait: (time, options) => {
      const waited = cy.command("wait", undefined, undefined)?.(time, options)
      return typeof time === "number" ? same() : waited
    }
  }
}

export const chainOf = (cy: Cy, subject: Subject): Host => {
  const chain = new Host("cy", {
    get: (name) => {
      const method = cy.command(name, subject, lookUp(childCommands(cy, subject), name))
      if (name === "catch") unsupported("A command has no catch")
      return method && { value: new Host(`cy.${name}`, { call: (args) => method(...args) ?? undefined }) }
    }
  })
  subjects.set(chain, subject)
  cy.run.journal.write(cy.state.latest, chain)
  return chain
}
