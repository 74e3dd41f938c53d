export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)

export const count = (number: number) => number.toLocaleString("en")

/** Such as `1 test` or `1,200 tests`. */
export const plural = (number: number, noun: string, several = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : several}`

/** Of a share from 0 to 1. Only all is 100%, and only none is 0%. */
export const percent = (share: number) =>
  `${share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, Math.round(share * 1000) / 10)) : share * 100}%`

export const duration = (ms: number) => {
  if (ms < 999.5) return `${Math.round(ms)} ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
  const minutes = Math.round(seconds / 60)
  return `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`
}

/** The items of a list typed with commas or on lines. */
export const listOf = (text: string) =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean)
