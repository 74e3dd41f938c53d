import type { Language } from "../shared/types"
import de from "./locales/de.json"
import en from "./locales/en.json"

type Messages = Record<string, Record<string, string>>

const messages: Record<Language, Messages> = { en, de }
let current: Language = "en"

export const languageNames: Record<Language, string> = { en: "English", de: "Deutsch" }

export function setLanguage(language: Language) {
  current = language
  document.documentElement.lang = language
}

export function t(key: string, values: Record<string, string | number> = {}): string {
  const [section = "", name = ""] = key.split(".")
  const message = messages[current][section]?.[name] ?? key
  return message.replace(/\{(\w+)\}/g, (_match, placeholder: string) => String(values[placeholder]))
}
