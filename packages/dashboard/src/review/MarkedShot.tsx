import { ImageOff } from "lucide-react"
import { useState } from "react"
import type { Tone } from "../ui/Badge.tsx"

export interface Shot {
  readonly src: string
  /** The part of the document that it shows, in CSS pixels. */
  readonly view: { readonly x: number; readonly y: number; readonly width: number }
}

export interface Mark {
  /** In CSS pixels from the document's corner. */
  readonly box: { readonly x: number; readonly y: number; readonly width: number; readonly height: number }
  readonly tone: Tone
  readonly label: string
}

const marginPx = 4

/** A screenshot with elements boxed on it. A long one is scrolled to its first mark. */
export const MarkedShot = (props: { caption: string; shot: Shot | undefined; marks: Array<Mark>; absent: string }) => {
  const { caption, shot, marks } = props
  // The picture's height for each unit of its width. It is null if the picture is gone.
  const [ratio, setRatio] = useState<number | null>()
  const place = ({ x, y, width, height }: Mark["box"], view: Shot["view"]) => {
    const share = (px: number) => `${(px / view.width) * 100}cqw`
    const [left, top] = [share(x - view.x - marginPx), share(y - view.y - marginPx)]
    return { left, top, width: share(width + 2 * marginPx), height: share(height + 2 * marginPx) }
  }
  const shown = marks.filter(
    ({ box }) => shot && ratio && box.y + box.height > shot.view.y && box.y < shot.view.y + shot.view.width * ratio
  )
  return (
    <figure className="shot">
      <figcaption>
        <strong>{caption}</strong>
        {ratio && shown.length < marks.length && <small>{marks.length - shown.length} outside the picture</small>}
      </figcaption>
      {shot && ratio !== null ? (
        <a className="shot-frame" href={shot.src} target="_blank" rel="noreferrer">
          <img
            src={shot.src}
            alt={`${caption}. Open it at full size`}
            onError={() => setRatio(null)}
            onLoad={({ currentTarget: image }) => {
              setRatio(image.naturalHeight / image.naturalWidth)
              const top = ((marks[0]?.box.y ?? 0) - shot.view.y) * (image.width / shot.view.width)
              image.parentElement?.scrollTo(0, top - image.parentElement.clientHeight / 2)
            }}
          />
          {[...shown.entries()].map(([at, { box, tone, label }]) => (
            <span key={at} className={`shot-mark tone-${tone}`} style={place(box, shot.view)} aria-hidden>
              <span data-is-after={box.x - shot.view.x < shot.view.width / 10 || undefined}>{label}</span>
            </span>
          ))}
        </a>
      ) : (
        <div className="empty shot-absent muted">
          <ImageOff /> {shot ? "The picture is no longer kept" : props.absent}
        </div>
      )}
    </figure>
  )
}
