import { isData } from "../fileKinds.ts"

const catalogFolder =
  /(?:^|\/)(?:_?locales?|i18n|l10n|langs?|languages|translations|messages|dictionaries)\/(.*)\.\w+$/i
const localeName = /^([a-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[A-Z][a-z]{3}))?$/

/** The language of a translation file, such as `pt` for `locales/pt-BR/cart.json`; undefined for any other file. */
export const localeOf = (path: string): string | undefined => {
  const parts = (isData(path) && catalogFolder.exec(path)?.[1]?.split(/[/.]/)) || []
  const names = parts.flatMap((part) => localeName.exec(part)?.[1] ?? [])
  // `ui` and `faq` are shaped like languages.
  const languages = names.filter((name) => Intl.PluralRules.supportedLocalesOf(name).length > 0)
  return languages.find((name) => name.length === 2) ?? languages[0]
}
