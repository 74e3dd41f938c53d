import { existsSync } from "node:fs"
import { readFile, realpath, stat } from "node:fs/promises"
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { VeraError } from "@vera/core"
import type { FileSource } from "@vera/core/steps"
import type { StepSetting } from "./StepSetting.ts"

export interface LoadedFile {
  readonly name: string
  readonly mimeType: string
  readonly buffer: Buffer
}

/** Of an upload, a download or a response. */
export const maxBytes = 32 * 1024 * 1024
export const maxSize = `${maxBytes / 1024 / 1024} MB`

const isPrivate = (name: string) => /^\.git$|^\.env(rc)?($|[._-])|\.env$/i.test(name)

const repositoryOf = (folder: string): string | undefined => {
  if (existsSync(join(folder, ".git"))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

type FileSetting = Pick<StepSetting, "folder" | "observer">

const readInside = async (path: string, { folder, observer }: FileSetting): Promise<Buffer> => {
  const refuse = (why: string) => new VeraError({ code: "steps_invalid", message: `Cannot upload "${path}": ${why}.` })
  if (folder === undefined)
    throw refuse(`this test has no folder. Give the file in full, with "name" and "text" or "base64"`)
  const start = await realpath(folder)
  const root = repositoryOf(start) ?? start
  const check = (file: string) => {
    const inside = relative(root, file)
    const parts = inside.split(sep)
    if (parts[0] === ".." || isAbsolute(inside)) throw refuse("it lies outside the test's repository or folder")
    if (parts.some(isPrivate)) throw refuse("env files and .git are never uploaded")
    return file
  }
  const named = isAbsolute(path) ? path : check(resolve(start, path))
  const real = await realpath(named).catch(() => undefined)
  if (real === undefined) {
    check(named)
    throw refuse("there is no such file. A path starts at the test's folder")
  }
  const facts = await stat(check(real))
  if (!facts.isFile()) throw refuse("it is not a file")
  if (facts.size > maxBytes) throw refuse(`it is larger than ${maxSize}`)
  await observer?.onRead?.(real)
  return readFile(real)
}

export const loadFile = async (source: FileSource, setting: FileSetting): Promise<LoadedFile> => {
  const { default: mime } = await import("mime")
  const typeOf = (name: string) => mime.getType(name) ?? "application/octet-stream"
  if (typeof source === "string")
    return { name: basename(source), mimeType: typeOf(source), buffer: await readInside(source, setting) }
  const { name, contentType = typeOf(name), text = "", base64 } = source
  return {
    name,
    mimeType: contentType,
    buffer: base64 === undefined ? Buffer.from(text) : Buffer.from(base64, "base64")
  }
}
