import { basename } from "node:path"
import { mentionsPassword } from "@vera/core/plain"
import type { Step, StepGroup } from "@vera/core/steps"
import type { Converter, Credential, Loss } from "../Conversion.ts"
import { convertEach } from "../source/convertEach.ts"
import { fields, list, text, unlessEmpty } from "../source/loose.ts"
import { readDocument } from "../source/readDocument.ts"
import { SourceError } from "../source/SourceError.ts"
import { FileNames, slug } from "../write/FileNames.ts"
import { convertCommands } from "./convertCommands.ts"
import { template } from "./locators.ts"

/** The locator in use may say nothing of a field that a spare one names a password. */
const passwordIn = (given: unknown): Array<Credential> => {
  const { command, value, targets } = fields(given)
  const names = list(targets).map((it) => /^(?:id|name)=(.*)|\[@\w+='([^']*)'\]$/.exec(text(list(it)[0])))
  const isPassword = names.some((it) => it && mentionsPassword(it[1] ?? it[2] ?? ""))
  const isTyped = /^(type|sendKeys)$/.test(text(command)) && !text(value).includes("${")
  return isTyped && isPassword ? [{ name: "PASSWORD", value: text(value) }] : []
}

/** Each test is one test, tagged with its suites. A suite whose tests share a session is one test of them all. */
export const convertSide: Converter = (sources) => {
  const folders = new FileNames()
  return convertEach(sources, "side", (path) => {
    const { file, value, at } = readDocument(sources.root, path)
    const project = fields(value)
    if (!Array.isArray(project.tests)) throw new SourceError('It is not a Selenium IDE project: it has no "tests"')
    if (Number.parseFloat(text(project.version)) >= 4)
      throw new SourceError(`It is a project of version ${text(project.version).slice(0, 12)}, and Vera reads up to 3`)
    const tests = project.tests.map(fields)
    const folder = folders.claim(basename(path, ".side"))
    const losses: Array<Loss> = []
    const groups: Record<string, StepGroup> = {}
    const base = URL.parse(text(project.url))
    const url = (target: string) => {
      if (!base || /^([a-z][a-z\d+.-]*:|\$\{)/i.test(target)) return template(target) || "/"
      return template(
        new URL(target, base).href.replace(/\$%7B(.*?)%7D/g, (_, name) => `\${${decodeURIComponent(name)}}`)
      )
    }

    const converted = new Map<number, ReadonlyArray<Step> | undefined>()
    const groupAt = (index: number) => {
      const steps = index < 0 ? undefined : stepsOf(index)
      const name = `${folder}/${text(tests[index]?.name).replaceAll("/", " ")}`
      if (steps) groups[name] = { steps }
      return steps && name
    }
    const stepsOf = (index: number): ReadonlyArray<Step> | undefined => {
      if (converted.has(index)) return converted.get(index)
      converted.set(index, undefined)
      const given = list(tests[index]?.commands).map(fields)
      const commands = given.map((it, position) => ({
        name: it.skip ? `//${text(it.command)}` : text(it.command),
        target: text(it.target),
        value: text(it.value),
        comment: text(it.comment),
        opens: it.opensWindow ? text(it.windowHandleName) : undefined,
        source: () => at(["tests", index, "commands", position])
      }))
      if (given.some((it) => list(it.targets).length > 1))
        losses.push({ source: at(["tests", index]), reason: "Its commands' spare locators", kind: "noise" })
      const groupOf = (name: string) => groupAt(tests.findIndex((it) => it.name === name || it.id === name))
      converted.set(index, convertCommands(commands, { url, groupOf, note: (loss) => losses.push(loss) }))
      return converted.get(index)
    }

    const suites = list(project.suites)
      .map(fields)
      .map((suite) => ({
        name: text(suite.name),
        isShared: suite.persistSession === true && suite.parallel !== true && list(suite.tests).length > 1,
        timeoutMs: Math.min((Number(suite.timeout) || 300) * 1000, 3_600_000),
        members: list(suite.tests)
          .map((id) => tests.findIndex((it) => it.id === id))
          .filter((index) => index >= 0)
      }))
    const single = tests.flatMap((test, index) => {
      const name = text(test.name)
      const own = suites.filter((suite) => suite.members.includes(index))
      if (own.length > 0 && own.every((suite) => suite.isShared)) {
        const reason = `"${name}" shares a session, so it is a group in the test "${own[0]?.name}"`
        losses.push({ source: at(["tests", index]), reason, kind: "noise" })
        return []
      }
      const tags = unlessEmpty([...new Set(own.map((suite) => slug(suite.name)))])
      return { name, tags, timeoutMs: own[0]?.timeoutMs, steps: stepsOf(index) ?? [] }
    })
    const shared = suites
      .filter((suite) => suite.isShared)
      .map(({ name, timeoutMs, members }) => {
        const steps = members.map((index): Step => ({ action: "use", group: groupAt(index) ?? "" }))
        return { name, timeoutMs, steps }
      })
    return {
      tests: [...single, ...shared].map((test) => ({ origin: { file, titlePath: [test.name] }, test })),
      groups,
      losses,
      credentials: tests.flatMap((test) => list(test.commands).flatMap(passwordIn))
    }
  })
}
