export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length

export const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b)
  return mean(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1))
}

/** The median of some durations, with their range and number. */
export const describeTimes = (times) => {
  const show = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`)
  return `${show(median(times))} (${show(Math.min(...times))} to ${show(Math.max(...times))}, n=${times.length})`
}
