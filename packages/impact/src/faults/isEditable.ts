import { lstatSync } from "node:fs"
import { join } from "node:path"
import type { Project } from "../reach/Project.ts"

/** Whether a fault can go into a file. None goes into a link, which could lead outside the repository. */
export const isEditable = ({ outlines }: Project, path: string): boolean =>
  !/(^|\/)\.vera\/|\.d\.[cm]?ts$|\.min\.\w+$/.test(path) &&
  Boolean(lstatSync(join(outlines.snapshot.root, path), { throwIfNoEntry: false })?.isFile())
