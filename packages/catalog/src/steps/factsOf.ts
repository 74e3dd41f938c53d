import { testId } from "@vera/core"
import { childOf, type Node, offsetAt, scalarText } from "../document/Document.ts"
import { listProblems, positionAt } from "../document/listProblems.ts"
import { openSteps } from "./StepLibrary.ts"
import { groupSource, testSource } from "./StepSource.ts"
import { placeOfStepFile } from "./stepPaths.ts"

/** What a listing needs to know of a test, group or role file. It depends on nothing but the file. */
export interface StepFacts {
  readonly problems?: ReadonlyArray<string>
  /** The shared groups that it uses itself. */
  readonly groups: ReadonlyArray<string>
  /** As written: relative to the test's folder, and perhaps with placeholders. */
  readonly uploads: ReadonlyArray<string>
  readonly test?: {
    readonly name: string
    readonly line: number
    readonly tags: ReadonlyArray<string>
    readonly role?: string | null | undefined
    readonly isSkipped?: boolean | undefined
    readonly copyOf?: string | undefined
  }
}

const childrenOf = (node: Node | undefined): ReadonlyArray<Node> =>
  node?.kind === "list" ? node.items : node?.kind === "object" ? node.entries.map((it) => it.node) : []

/** Every object with an action in a step file of any kind, whether or not it is right. */
export const stepNodes = (node: Node | undefined): Array<Node> => [
  ...(node && childOf(node, "action") ? [node] : []),
  ...childrenOf(node).flatMap(stepNodes)
]

export const factsOf = (root: string, file: string): StepFacts => {
  const document = openSteps(root, { file })
  const steps = stepNodes(document.root)
  const own = childOf(document.root, "groups")
  const texts = (nodes: ReadonlyArray<Node | undefined>) => [...new Set(nodes.flatMap((it) => scalarText(it) ?? []))]
  const uses = {
    groups: texts(steps.map((step) => childOf(step, "group"))).filter((name) => !childOf(own, name)),
    uploads: texts(
      steps.flatMap((step) => [
        ...childrenOf(childOf(step, "files")),
        ...childrenOf(childOf(step, "multipart")).map((part) => childOf(part, "file"))
      ])
    )
  }
  const kind = placeOfStepFile(file)?.kind
  // A role's file is read in full when a test needs the role.
  if (kind === "roles") return uses
  const source = kind === "tests" ? testSource(document) : undefined
  const { problems } = source ?? groupSource(document)
  if (problems.length > 0) return { ...uses, problems: listProblems(document, problems) }
  if (!source?.value) return uses
  const { name, tags = [], rules = [], role, skip, importedFrom: from } = source.value
  const test = {
    name,
    line: positionAt(document.text, offsetAt(document, ["name"]) ?? 0).line,
    tags: [...tags.map((tag) => tag.replace(/^@/, "")), ...rules.map((rule) => `rule:${rule}`)],
    role,
    isSkipped: skip === undefined ? undefined : true,
    copyOf: from?.format === "playwright" ? testId("playwright", from.file, from.titlePath) : undefined
  }
  return { ...uses, test }
}
