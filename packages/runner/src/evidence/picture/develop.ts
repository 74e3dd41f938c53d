import type { Secrets } from "@vera/catalog/inside"
import type { Box } from "./openSurvey.ts"
import { secretBoxes } from "./secretBoxes.ts"
import type { Moment } from "./takeMoment.ts"

export interface Size {
  readonly width: number
  readonly height: number
}

/** A moment with its secrets covered, ready to be encoded. */
export interface Picture extends Size {
  readonly png: (crop?: Box) => Promise<Buffer>
  /** For the trace and for the video. */
  readonly frames: (size: Size) => Promise<Record<"jpeg" | "webp", Buffer>>
}

const coverShade = 0x55
/** Glyphs and focus rings reach a little past their boxes. */
const marginPx = 3
const channels = 3

/** Covers a moment's secrets. Undefined if that cannot be done with certainty. */
export const develop = async (moment: Moment, secrets: Secrets): Promise<Picture | undefined> => {
  const boxes = secretBoxes(secrets, moment.survey)
  const view = moment.survey.looks[0]?.view
  if (!boxes || !view) return undefined
  const { default: sharp } = await import("sharp")
  sharp.cache(false)
  const { data, info } = await sharp(moment.png).removeAlpha().raw().toBuffer({ resolveWithObject: true })
  const { width, height } = info
  const scale = width / view.width

  const toPixels = (box: Box, margin: number) => {
    const x = (css: number) => Math.min(width, Math.max(0, Math.round((css - view.left) * scale)))
    const y = (css: number) => Math.min(height, Math.max(0, Math.round((css - view.top) * scale)))
    const [left, top] = [x(box[0] - margin), y(box[1] - margin)]
    return { left, top, width: x(box[2] + margin) - left, height: y(box[3] + margin) - top }
  }
  for (const area of boxes.map((box) => toPixels(box, marginPx)))
    for (let row = area.top; row < area.top + area.height; row++) {
      const start = (row * width + area.left) * channels
      data.fill(coverShade, start, start + Math.max(0, area.width) * channels)
    }

  const image = () => sharp(data, { raw: { width, height, channels } })
  return {
    width,
    height,
    png: async (crop) => {
      // A page is laid out anew for a picture of all of it, so the boxes may not fit that one.
      if (moment.fullPagePng && boxes.length === 0) return moment.fullPagePng
      if (!crop && boxes.length === 0) return moment.png
      const area = crop && toPixels(crop, 0)
      return (area && area.width > 0 && area.height > 0 ? image().extract(area) : image()).png().toBuffer()
    },
    frames: async (size) => {
      const small = await image()
        .resize({ ...size, fit: "contain" })
        .raw()
        .toBuffer()
      const encode = (format: "jpeg" | "webp") =>
        sharp(small, { raw: { ...size, channels } })
          .toFormat(format, { quality: 80, effort: 0 })
          .toBuffer()
      const [jpeg, webp] = await Promise.all([encode("jpeg"), encode("webp")])
      return { jpeg, webp }
    }
  }
}
