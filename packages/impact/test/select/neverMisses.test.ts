import { FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { recorded } from "../recorded.ts"

// A program is a list of constants and functions, each made from a number and from earlier ones, spread over modules.
const declaration = fc.record({
  kind: fc.constantFrom("constant", "constant", "function", "function", "branch", "computed"),
  module: fc.nat(3),
  number: fc.integer({ min: 1, max: 9 }),
  uses: fc.array(fc.nat(), { maxLength: 2 }),
  via: fc.constantFrom("named", "namespace", "barrel")
})
const scenario = fc.record({
  program: fc.array(declaration, { minLength: 8, maxLength: 14 }),
  calls: fc.array(fc.record({ target: fc.nat(), flag: fc.boolean() }), { minLength: 4, maxLength: 4 })
})

const isFunction = ({ kind }) => kind === "function" || kind === "branch"
/** Only functions may use functions, and a `computed` constant calls them as its module loads. */
const usesOf = (program, index) =>
  index === 0
    ? []
    : program[index].uses
        .map((use) => use % index)
        .filter((use) => program[index].kind !== "constant" || !isFunction(program[use]))

const write = (program) => {
  const modules = [0, 1, 2, 3].map(() => ({ imports: new Set(), lines: [] }))
  for (const [index, { kind, module, number, via }] of program.entries()) {
    const terms = usesOf(program, index).map((use) => {
      const [from, name, call] = [
        program[use].module,
        `d${use}`,
        isFunction(program[use]) ? `(${isFunction(program[index]) ? "flag" : "true"})` : ""
      ]
      if (from === module) return name + call
      const line = {
        named: `{ ${name} as n${use} } from "./m${from}"`,
        barrel: `{ ${name} as b${use} } from "./all"`,
        namespace: `* as m${from} from "./m${from}"`
      }
      modules[module].imports.add(`import ${line[via]}`)
      return { named: `n${use}`, barrel: `b${use}`, namespace: `m${from}.${name}` }[via] + call
    })
    const sum = [number, ...terms].join(" + ")
    const value = { function: `(flag) => ${sum}`, branch: `(flag) => flag ? ${sum} : 0` }[kind] ?? sum
    modules[module].lines.push(`export const d${index} = ${value}`)
  }
  return {
    "src/all.ts": modules.map((_, index) => `export * from "./m${index}"`).join("\n"),
    "src/main.ts": 'import * as all from "./all"\nexport const call = (name, flag) => all[name]',
    ...Object.fromEntries(
      modules.map(({ imports, lines }, index) => [`src/m${index}.ts`, ["export {}", ...imports, ...lines].join("\n")])
    )
  }
}

/** What a test that calls one function sees, and the functions that run on the way, those at load time included. */
const execute = (program, target, flag) => {
  const ran = new Set()
  const value = (index, given) => {
    const { kind, module, number } = program[index]
    if (isFunction(program[index])) ran.add(`src/m${module}.ts#d${index}`)
    if (kind === "branch" && !given) return 0
    return usesOf(program, index).reduce(
      (sum, use) => sum + value(use, isFunction(program[index]) ? given : true),
      number
    )
  }
  for (const [index, { kind }] of program.entries()) if (kind === "computed") value(index, true)
  return { result: value(target, flag), ran: [...ran] }
}

it("selects every test whose result an edit changes", async () => {
  const counts = { affected: 0, spared: 0 }
  for (const { program, calls } of fc.sample(scenario, { seed: 7, numRuns: 10 })) {
    const functions = [...program.keys()].filter((index) => isFunction(program[index]))
    const run = (version) =>
      calls.map(({ target, flag }) => execute(version, functions[target % functions.length], flag))
    const files = write(program)
    const before = run(program)
    const repo = await recorded(
      files,
      Object.fromEntries(before.map(({ ran }, index) => [index, { browser: [...Object.keys(files), ...ran] }]))
    )
    for (const index of program.keys()) {
      const edited = program.with(index, { ...program[index], number: 100 })
      repo.write(write(edited))
      const selected = await repo.selected()
      const affected = run(edited).flatMap(({ result }, test) => (result === before[test].result ? [] : `${test}`))
      expect(selected, JSON.stringify(write(edited))).toEqual(expect.arrayContaining(affected))
      counts.affected += affected.length
      counts.spared += calls.length - selected.length
    }
  }
  expect(counts.affected).toBeGreaterThan(50)
  expect(counts.spared).toBeGreaterThan(100)
})
