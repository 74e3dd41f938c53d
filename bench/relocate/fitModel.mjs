// Fits the weights of `relocate` by maximum likelihood, on each case as it is and with the right answer removed.

/** What each signal is taken to be worth before any data. Those that start with "other" count against a candidate. */
const priors = {
  ...{ sameTag: 1.5, sameKind: 2, sameText: 2, sharedWords: 1.5, includedWords: 1, spelling: 1, otherText: 1.5 },
  ...{ sameId: 3, likeId: 1.5, sameName: 3, sameField: 4, otherName: 1, likeClasses: 1 },
  ...{
    sameHref: 1.5,
    likeHref: 1.5,
    otherHref: 1,
    noHref: 2,
    noText: 2,
    otherPlace: 3,
    otherWrapper: 2,
    otherNeighbour: 5,
    pageShrank: 2
  }
}
const pull = 3
const rounds = 250
const rivals = 30

const chances = (scores, absence) => {
  const odds = scores.map((score) => Math.exp(score - absence))
  const total = odds.reduce((sum, it) => sum + it, 1)
  return odds.map((it) => it / total)
}

/** Each page is a list of `{ signals, isRight }`. Where the element was removed, none is right. */
export const fitModel = (pages) => {
  const names = Object.keys(pages[0][0].signals)
  const start = names.map((name) => (priors[name] ?? 0.7) * (name.startsWith("other") ? -1 : 1))
  const dot = (weights, values) => values.reduce((sum, value, at) => sum + value * weights[at], 0)
  const rows = pages.map((candidates) =>
    candidates
      .map(({ signals, isRight }) => ({ isRight, values: names.map((name) => signals[name]) }))
      .sort((a, b) => b.isRight - a.isRight || dot(start, b.values) - dot(start, a.values))
      .slice(0, rivals)
  )
  // Centred signals keep the weights from having to move in step with `absence`.
  const answers = rows.map(([first]) => first).filter(({ isRight }) => isRight)
  const mean = names.map((_, at) => answers.reduce((sum, { values }) => sum + values[at], 0) / answers.length)
  for (const row of rows.flat()) row.values = row.values.map((value, at) => value - mean[at])

  const state = [...start, -3].map((value) => ({ value, speed: 0, scale: 0 }))
  for (let round = 1; round <= rounds; round++) {
    const weights = state.map(({ value }) => value)
    const slope = [...start.map((prior, at) => pull * (weights[at] - prior)), 0]
    for (const candidates of rows) {
      const scores = candidates.map(({ values }) => dot(weights, values))
      const shares = chances(scores, weights.at(-1))
      const right = shares.reduce((sum, chance, at) => sum + (candidates[at].isRight ? chance : 0), 0)
      candidates.forEach(({ values, isRight }, at) => {
        const excess = shares[at] - (isRight ? shares[at] / right : 0)
        for (let signal = 0; signal < values.length; signal++) slope[signal] += excess * values[signal]
        slope[values.length] -= excess
      })
    }
    // Adam, with each weight kept to the sign of its prior.
    state.forEach((it, at) => {
      it.speed = 0.9 * it.speed + 0.1 * slope[at]
      it.scale = 0.99 * it.scale + 0.01 * slope[at] ** 2
      it.value -= (0.06 * it.speed) / (1 - 0.9 ** round) / (Math.sqrt(it.scale / (1 - 0.99 ** round)) + 1e-8)
      if (it.value * start[at] < 0) it.value = 0
    })
  }
  const weights = state.map(({ value }) => Number(value.toFixed(2)))
  return {
    weights: Object.fromEntries(names.map((name, at) => [name, weights[at]])),
    absence: Number((weights.at(-1) + dot(weights, mean)).toFixed(2))
  }
}
