import type { Secrets } from "@vera/catalog/inside"
import type { Artifact } from "@vera/core/steps"
import { chunksOf } from "effect/Array"
import { learnValue } from "../secrets/learn.ts"
import { artifactWriter } from "./artifactWriter.ts"
import { develop, type Size } from "./picture/develop.ts"
import { toWebm } from "./picture/toWebm.ts"
import { buildTrace, type Story } from "./trace/buildTrace.ts"
import { learnTrace } from "./trace/learnTrace.ts"
import { maskContent, maskTrace } from "./trace/maskTrace.ts"
import { writeTrace } from "./trace/Trace.ts"

export interface Attachment {
  readonly step: number
  readonly name: string
  readonly text: string
}

const longestVideoSide = 960
/** As many as Node has threads for. Each takes megabytes while it is decoded. */
const picturesAtOnce = 4

const videoSize = ({ width, height }: Size): Size => {
  const even = (side: number) =>
    Math.max(2, 2 * Math.round((side * Math.min(1, longestVideoSide / Math.max(width, height))) / 2))
  return { width: even(width), height: even(height) }
}

/** Learns every secret that the attempt came across, and only then masks and writes anything. */
export const writeEvidence = async (
  story: Omit<Story, "frames">,
  attachments: ReadonlyArray<Attachment>,
  { folder, redactor }: { readonly folder: string; readonly redactor: Secrets }
): Promise<Array<Artifact>> => {
  learnTrace(buildTrace({ ...story, frames: [] }), redactor)
  for (const { text } of attachments) learnValue(redactor, text)

  const { write, artifacts } = artifactWriter(folder, redactor)
  const frames = []
  let size: Size | undefined
  for (const shots of chunksOf(story.shots, picturesAtOnce)) {
    const pictures = await Promise.all(shots.map(({ moment }) => develop(moment, redactor)))
    const encoding = shots.map(async (shot, at) => {
      const picture = pictures[at]
      if (!picture) return []
      size ??= videoSize(picture)
      const [encoded, png] = await Promise.all([picture.frames(size), shot.still && picture.png(shot.still.crop)])
      return { ...shot, png, frame: { atMs: shot.moment.atMs, ...encoded, ...size } }
    })
    for (const { moment, still, png, frame } of (await Promise.all(encoding)).flat()) {
      frames.push(frame)
      if (!still || !png) continue
      const [look] = moment.survey.looks
      const view = look && !still.crop && !still.fullPage ? { ...look.corner, width: look.view.width } : undefined
      write({ kind: "screenshot", name: `${still.name}.png`, contentType: "image/png", step: still.step, view }, png)
    }
  }
  if (size) write({ kind: "video", name: "video.webm", contentType: "video/webm" }, toWebm(frames, size))
  const trace = maskTrace(buildTrace({ ...story, frames }), redactor, true)
  write({ kind: "trace", name: "trace.zip", contentType: "application/zip" }, writeTrace(trace))
  for (const { step, name, text } of attachments)
    write({ kind: "attachment", name, contentType: "text/plain", step }, Buffer.from(maskContent(text, redactor)))
  return artifacts
}
