import { isData } from "../fileKinds.ts"

const catalogFolder =
  /(?:^|\/)(?:_?locales?|i18n|l10n|langs?|languages|translations|messages|dictionaries)\/(.*)\.\w+$/i
const localeName = /^([a-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[A-Z][a-z]{3}))?$/

/** The language of a translation file, such as `pt` for `locales/pt-BR/cart.json`; undefined for any other file. */
export const localeOf = (path: string): string | undefined => {
  const parts = (isData(path) && catalogFolder.exec(path)?.[1]?.split(/[/.]/)) || []
  const names = parts.flatMap((part) => localeName.exec(part)?.[1] ?? [])
  return names.find((name) => name.length === 2) ?? names[0]
}
