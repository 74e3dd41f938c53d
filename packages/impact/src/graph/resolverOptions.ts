/** Imports as bundlers and TypeScript resolve them, preferring sources to builds. */
export const resolverOptions = {
  extensions: [".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".json", ".vue", ".svelte"],
  extensionAlias: {
    ".js": [".ts", ".tsx", ".js"],
    ".jsx": [".tsx", ".jsx"],
    ".mjs": [".mts", ".mjs"],
    ".cjs": [".cts", ".cjs"]
  },
  conditionNames: ["source", "development", "svelte", "import", "require", "module", "node", "browser"],
  mainFields: ["source", "module", "main"]
}
