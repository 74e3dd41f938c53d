import { type FootprintHead, plannedKey } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"

export const rowKey = (row: Pick<FootprintHead, "test" | "suite" | "project">): string =>
  plannedKey({ id: row.test, variant: row })

/** The newest footprint of each variant of each test. */
export const newestRows = <Row extends FootprintHead>(rows: ReadonlyArray<Row>): Array<Row> =>
  uniqueBy(
    rows.toSorted((a, b) => a.recordedAtMs - b.recordedAtMs),
    rowKey
  )
