import type { Secrets } from "@vera/catalog/inside"
import { learnStored, learnText } from "../../secrets/learn.ts"
import { secretParts } from "../secretParts.ts"
import type { Box, Look } from "./openSurvey.ts"
import type { Survey } from "./takeMoment.ts"

/** Learns the tokens that a document and its frames show or store. */
export const learnSurvey = (secrets: Secrets, { looks, tree, children }: Survey): void => {
  for (const { pieces } of looks) learnText(secrets, pieces.map((piece) => piece.text).join("\n"))
  for (const [name, value] of tree?.stored ?? []) learnStored(secrets, name, value)
  for (const child of children) if (child) learnSurvey(secrets, child)
}

const boxesOf = (secrets: Secrets, { pieces }: Look, { children }: Survey): ReadonlyArray<Box> => {
  const parts = secretParts(
    secrets,
    pieces.map((piece) => piece.text)
  )
  return pieces.flatMap(({ box, isSecret, frame }, index) => {
    if (!box) return []
    if (!frame) return isSecret || parts.has(index) ? [box] : []
    const child = children[frame.index]
    const inner = child && secretBoxes(secrets, child)
    if (!inner || !frame.corner) return inner?.length === 0 ? [] : [box]
    const [x, y] = frame.corner
    return inner.map(
      ([left, top, right, bottom]): Box => [
        Math.max(box[0], left + x),
        Math.max(box[1], top + y),
        Math.min(box[2], right + x),
        Math.min(box[3], bottom + y)
      ]
    )
  })
}

/** What to cover in a picture. Undefined if a secret came, went or moved while it was taken, and so may be anywhere. */
export const secretBoxes = (secrets: Secrets, survey: Survey): ReadonlyArray<Box> | undefined => {
  if (secrets.isIn(survey.changed)) return undefined
  const [first, last = first] = survey.looks.map((look) => ({ boxes: boxesOf(secrets, look, survey), view: look.view }))
  const isClear = first?.boxes.length === 0 && last?.boxes.length === 0
  return isClear || JSON.stringify(first) === JSON.stringify(last) ? first?.boxes : undefined
}
