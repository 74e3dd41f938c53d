/** Whether an element that is `within` these is part of the navigation, whose links the app's authors chose. */
export const isChrome = (within: string): boolean =>
  !/\b(main|article|table)\b.*\b(header|footer)\b/.test(within) &&
  /\b(nav|navigation|header|banner|footer|contentinfo|menu|menubar|tablist)\b/.test(within)
