/** The part of a report that a run has nothing for when no diff chose its tests. */
export const noSelection = { base: null, changes: [], tests: [], rules: [], lostSelectors: [] } as const
