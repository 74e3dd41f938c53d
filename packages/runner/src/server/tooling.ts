/** Packages that turn sources into code, or watch them for that. What they read is not the app's data. */
export const compilers =
  /^(vite|vite-node|next|webpack(-.*)?|enhanced-resolve|watchpack|chokidar|readdirp|rollup|rolldown|esbuild|typescript|tsx|ts-node(-dev)?|jiti|pirates|postcss(-.*)?|tailwindcss|sass|less|browserslist|(@cspotcode\/)?source-map-support|@(babel|swc|swc-node|rspack|rsbuild|tailwindcss|unocss|vitejs|angular|angular-devkit)\/.*)$/

/** Commands whose plug-ins read sources too. */
export const devServers = /^(vite|webpack(-.*)?|@(rspack|rsbuild|angular)\/.*)$/

/** Commands that run none of the app in their own process, unless they go on to listen. */
export const launchers =
  /^(npm|pnpm|yarn|corepack|npm-run-all2?|concurrently|cross-env|dotenv-cli|wait-on|rimraf|turbo|nx|lerna|nodemon|tsx|typescript|tsup|esbuild|rollup|webpack(-cli|-dev-server)?|next|vue-tsc|jest-worker|playwright(-core)?|@playwright\/test|@(nestjs|angular|rspack|swc|babel)\/cli)$/

/** A build tool's configuration, as written or as the tool bundles it. */
export const toolConfig =
  /(^|[\\/])(vite|webpack|rspack|rsbuild|rollup|next|nuxt|svelte|astro|remix|react-router|postcss|tailwind|uno|unocss|babel)\.config\.[^\\/]*$/

/** Package managers and build steps that live inside the repository. */
export const vendoredTool = /(^|\/)(\.yarn\/|\.pnp\.|\.next\/(dev\/)?(build\/|[^/]*$))/

/** What Next.js renders while it builds, or its cache's copy of that: the build's folder, the router and the route. */
export const prerenderedFile =
  /^(.*)\/server\/(app|pages|route-cache\/\w+\/[^/]+\/\$)\/(.+?)(?:\.segments\/.*|(?:\.prefetch)?\.(?:html|rsc|body|meta))$/

export const packageOf = (path: string): string | undefined =>
  /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1]?.replace("\\", "/")
