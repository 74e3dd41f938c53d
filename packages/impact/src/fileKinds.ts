// What a path alone says about a file.
import { posix } from "node:path"

export const isScript = (path: string) => /\.([cm]?[jt]sx?|vue|svelte)$/.test(path)
export const isComponent = (path: string) => /\.(vue|svelte)$/.test(path)
export const isStyleSheet = (path: string) => /\.(css|scss|less|pcss|postcss)$/.test(path)
export const isData = (path: string) => /\.(json|ya?ml)$/.test(path)
export const isPage = (path: string) => /\.html?$/.test(path)
export const isTemplate = (path: string) =>
  /\.(ejs|hbs|handlebars|mustache|njk|liquid|twig|erb|jinja2?|j2|php|cshtml|jsp|tmpl|gohtml)$/.test(path)
export const isManifest = (path: string) => /(^|\/)package\.json$/.test(path)
export const isMedia = (path: string) =>
  /\.(png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|mp[34]|webm|wav|pdf)$/i.test(path)

/** Renders in a browser, unless a framework also renders it on a server. */
export const isView = (path: string) => /\.([jt]sx|vue|svelte)$/.test(path)

/** Markup that can import modules and run them at build time, where nothing is recorded. */
export const isBuildTimeMarkup = (path: string) => /\.(astro|mdx)$/.test(path)

const anyOf = (...patterns: Array<string>) => new RegExp(`(^|/)(${patterns.join("|")})$`, "i")

const tooling = anyOf(
  String.raw`\.(git(ignore|keep|-blame-ignore-revs)|mailmap|editorconfig|npmignore|DS_Store|all-contributorsrc|cursorrules|mcp\.json)`,
  String.raw`\.(eslint|prettier|stylelint|markdownlint|lintstaged|commitlint|release|version|nyc|mocha|oxlint)[\w.-]*`,
  String.raw`(eslint|prettier|stylelint|commitlint|lint-staged|jest|vitest|karma|knip|cypress|release)\.(config|conf|setup|workspace)\.[\w.]+`,
  String.raw`(biome|renovate|cspell|codecov|lefthook|crowdin|sonar-project)\.(json[c5]?|ya?ml|toml|properties)`,
  String.raw`\.(github|gitlab|circleci|husky|vscode|idea|devcontainer|changeset|storybook|claude|cursor)/.*`,
  String.raw`\.(gitlab-ci|travis|pre-commit-config|goreleaser)\.ya?ml`,
  String.raw`\.env\.(example|sample|template)`,
  String.raw`\.vera/(?!config\.json).*`
)
const unitTest = anyOf(
  String.raw`[^/]+\.(test|spec|cy|stories|story|bench|test-d)\.([cm]?[jt]sx?|vue|svelte|mdx)(\.snap)?`,
  "(__tests__|__mocks__|__snapshots__|cypress)/.*",
  String.raw`(test_[^/]+|[^/]+_test|conftest)\.py|[^/]+_test\.go|[^/]+_spec\.rb`
)
const notice = anyOf(
  String.raw`(README|CHANGELOG|CHANGES|HISTORY|CONTRIBUTING|CODE_OF_CONDUCT|SECURITY|LICEN[CS]E|NOTICE|COPYING|AUTHORS|CODEOWNERS|AGENTS|CLAUDE)(-[\w-]+)?((\.[\w-]+)?\.(md|txt|rst|adoc))?`
)
const prose = /\.(md|markdown|rst|adoc)$|(^|\/)(docs?|screenshots?)\/.*\.(txt|png|jpe?g|gif|svg|webp|pdf)$/i
const content = /(^|\/)(content|pages|_?posts|blog|app|routes|public|static|templates)\//
const configuration = anyOf(
  String.raw`(vite|webpack|rollup|rolldown|rspack|rsbuild|esbuild|next|nuxt|svelte|astro|remix|react-router|vue|craco|babel|postcss|tailwind|uno(css)?|windi|tsup|playwright|app|gatsby|metro|quasar)[.-]config(\.[\w-]+)*\.(json|[cm]?[jt]s)`,
  String.raw`webpack\.\w+\.[cm]?[jt]s|[jt]sconfig[\w.-]*\.json|(angular|turbo|nx|vercel|nest-cli|nodemon)\.json`,
  String.raw`\.(babelrc|swcrc|postcssrc|browserslistrc|npmrc|yarnrc|nvmrc|node-version|gitattributes|gitmodules)[\w.]*|pnpm-workspace\.yaml`,
  String.raw`\.env(\.[^/]+)?|[^/]+\.env|\.dev\.vars`,
  String.raw`Dockerfile[\w.-]*|(docker-)?compose[\w.-]*\.ya?ml`,
  String.raw`(migrations?|seed(er)?s)/.*|[^/]+\.prisma`
)

/** Settings of linters, editors and CI, which no app loads. */
export const isTooling = (path: string) => tooling.test(path)
export const isLitter = (path: string) => /\.(log|orig|rej|bak)$/i.test(path)
export const isUnitTest = (path: string) => unitTest.test(path)

/** Code, markup or styles that an app may be made of, in any language. */
export const isSource = (path: string) =>
  ([isScript, isStyleSheet, isPage, isTemplate].some((is) => is(path)) ||
    /\.(py|rb|go|java|kt|cs|rs|exs?)$/.test(path)) &&
  ![isConfiguration, isInTestFolder, isTooling, isUnitTest].some((is) => is(path))

export const isInTestFolder = (path: string) =>
  /(^|\/)(tests?|specs?|e2e|playwright|fixtures?|test-?data)\/|-snapshots\//i.test(path)

/** A test may hand such a file to the browser, which leaves no trace. */
export const isFixture = (path: string) =>
  /(^|\/)(_*fixtures?_*|test-?(data|files)|(e2e|playwright)\/(.+\/)?(data|files|assets|samples))\//i.test(path)

/** Prose where a repository keeps its own documents, rather than among an app's code. */
export const isAboutProject = (path: string) =>
  notice.test(path) || /^[^/]*$|^\.|(^|\/)(docs?|specs?|adrs?)\//i.test(path)

/** Prose for people. In a project whose pages are made from prose, only its notices are. */
export const isDocument = (path: string, isSite: boolean) =>
  notice.test(path) || (!isSite && prose.test(path) && !content.test(path))

/** Shapes the whole app: build settings, env files and migrations. */
export const isConfiguration = (path: string) => configuration.test(path)

const hosts: ReadonlyArray<readonly [file: RegExp, tools: RegExp]> = [
  [/^((.+\.)?Dockerfile(\..+)?|\.dockerignore)$/, /docker|podman|testcontainers/i],
  [/^netlify\.toml$/, /netlify|\bntl\b/i],
  [/^(vercel\.json|\.vercelignore)$/, /vercel|\bvc (dev|build)\b/i],
  [/^(fly\.toml|render\.yaml|Procfile)$/, /flyctl|foreman|heroku|overmind|hivemind|honcho|\bnf start\b/i]
]

/** For a file that tells a host how to build or serve the app: the names of the tools that read it. */
export const hostToolsOf = (path: string): RegExp | undefined =>
  hosts.find(([file]) => file.test(posix.basename(path)))?.[1]

/** A package script that no browser test goes through. */
export const isChore = (script: string) =>
  /^(pre|post)?(lint|format|fmt|prettier|eslint|type-?check|check-types|coverage|release|version|publish|changeset|changelog|docs?|storybook|build-storybook|test:(unit|watch|coverage)|clean|deploy|script)($|[:-])/.test(
    script
  )

/** A package script that may run before the app starts, out of Vera's sight. */
export const isPreparation = (script: string) =>
  /build|gen|compile|prepare|install|bundle|^pre(dev|start|test)/.test(script) && !isChore(script)

/** What Vim, Emacs, JetBrains IDEs, Kate, gedit and browsers keep beside a file that is being edited. */
export const isEditorFile = (path: string) =>
  /^(\..+\.(sw[a-px]|kate-swp)|\.#.+|#.+#|.+(~|\.crswap|___jb_(tmp|old)___)|\.goutputstream-\w+|4913)$/.test(
    posix.basename(path)
  )
