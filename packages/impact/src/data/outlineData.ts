import { digest } from "../digest.ts"
import type { DataOutline } from "./changedKeys.ts"
import { readData } from "./readData.ts"

export const outlineData = (path: string, text: string): DataOutline =>
  readData(path, text).map(({ key, value, isObject }) => [
    key,
    isObject ? (value as Array<string>) : digest(`${JSON.stringify(value)}`)
  ])
