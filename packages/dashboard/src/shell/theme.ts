export type Theme = "light" | "dark" | "system"

/** Without a `theme`, it applies the one last chosen in this browser. */
export const applyTheme = (theme?: Theme) => {
  if (theme) localStorage.setItem("vera.theme", theme)
  document.documentElement.dataset.theme = localStorage.getItem("vera.theme") ?? "system"
}
