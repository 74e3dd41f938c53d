import type { CoverageCell } from "@vera/sdk/api"
import { hierarchy, treemap, treemapSquarify } from "d3-hierarchy"
import { Link } from "wouter"
import { plural } from "../ui/format.ts"
import { tones } from "./coverageLooks.tsx"

/** The picture's shape on a laptop. Elsewhere the tiles stretch. */
const [width, height] = [3, 1]

/** The cells as tiles, in their order from the top left. The table below says the same to a keyboard or a reader. */
export const Treemap = (props: { cells: ReadonlyArray<CoverageCell>; hrefOf: (cell: CoverageCell) => string }) => {
  const tree = hierarchy<CoverageCell | null>(null, (it) => (it ? undefined : props.cells))
  const layout = treemap<CoverageCell | null>().size([width, height]).tile(treemapSquarify.ratio(1))
  const tiles = layout(tree.sum((it) => (it ? Math.max(it.size, 1) : 0))).children ?? []
  const [across, down] = [(it: number) => `${(it / width) * 100}%`, (it: number) => `${(it / height) * 100}%`]
  return (
    <div className="treemap" aria-hidden data-few={tiles.length < 7}>
      {tiles.map(
        ({ data: cell, x0, x1, y0, y1 }) =>
          cell && (
            <Link
              key={cell.key}
              href={props.hrefOf(cell)}
              tabIndex={-1}
              title={`${cell.name}\n${cell.detail}`}
              className={`tone-${tones[cell.status]}`}
              style={{ left: across(x0), width: across(x1 - x0), top: down(y0), height: down(y1 - y0) }}
            >
              <span className="tile-text">
                <strong className="truncate">{cell.isFolder ? `${cell.name}/` : cell.name}</strong>
                <span className="truncate">{cell.tests > 0 ? plural(cell.tests, "test") : "No test"}</span>
              </span>
              <span
                className="tile-bar"
                style={{ width: `${cell.size > 0 ? (cell.reached / cell.size) * 100 : 0}%` }}
              />
            </Link>
          )
      )}
    </div>
  )
}
