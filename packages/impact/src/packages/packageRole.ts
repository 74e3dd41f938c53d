const anyOf = (names: string): RegExp =>
  new RegExp(`^(${names.trim().replaceAll(".", "\\.").replaceAll("*", ".*").split(/\s+/).join("|")})$`)

const typeOnly = anyOf(`
  @types/* @tsconfig/* @vue/tsconfig @total-typescript/ts-reset csstype type-fest undici-types ts-toolbelt utility-types
`)

const inert = anyOf(`
  eslint eslint-config-* eslint-plugin-* eslint-import-resolver-* @eslint/* @*/eslint-config* @*/eslint-plugin*
  @*/eslint-parser *-eslint-parser @typescript-eslint/* typescript-eslint @stylistic/* @rushstack/eslint-patch
  prettier-plugin-* @*/prettier-plugin-* @*/prettier-config prettier stylelint stylelint-* @biomejs/biome oxlint oxfmt
  dprint standard xo tslint markdownlint-cli* cspell knip depcheck publint vue-tsc svelte-check tsd typedoc
  jest jest-* @jest/* ts-jest babel-jest @swc/jest vitest @vitest/* mocha ava tap jasmine karma karma-* nyc c8
  supertest jsdom happy-dom @vue/test-utils @testing-library/react @testing-library/vue @testing-library/svelte
  @testing-library/jest-dom @testing-library/user-event
  husky lint-staged lefthook simple-git-hooks pre-commit commitlint @commitlint/* commitizen cz-*
  @changesets/* semantic-release @semantic-release/* release-it @release-it/* standard-version bumpp changelogen np
`)

const global = anyOf(`
  vite vite-* @vitejs/* @*/vite @*/vite-* *-vite rolldown rolldown-* rollup rollup-* @rollup/* unplugin unplugin-*
  @*/unplugin-* webpack webpack-* *-webpack-plugin @*/webpack* *-loader mini-css-extract-plugin esbuild esbuild-*
  @esbuild/* parcel @parcel/* @rspack/* @rsbuild/* browserify gulp gulp-* grunt grunt-* tsup terser
  typescript tsx ts-node @babel/core @babel/cli @babel/register @babel/preset-* @babel/plugin-* babel-* @*/babel-*
  @swc/core @swc/core-* @swc/cli @swc/plugin-* @vue/compiler-* vue-template-compiler svelte svelte-preprocess
  browserslist caniuse-lite core-js postcss postcss-* autoprefixer cssnano lightningcss sass sass-embedded node-sass
  less stylus tailwindcss tailwindcss-* @tailwindcss/* daisyui unocss unocss-* @unocss/* windicss @pandacss/*
  next @next/* nuxt nuxt-* @nuxt/* @nuxtjs/* @sveltejs/* astro @astrojs/* @remix-run/dev @remix-run/serve
  @react-router/dev @react-router/serve gatsby gatsby-* react-scripts @craco/craco @vue/cli-* @angular/cli
  @angular/build @angular/compiler* @angular-devkit/* @solidjs/start @tanstack/*-start @tanstack/*-plugin
  @builder.io/qwik* ember-cli* @docusaurus/* vitepress @11ty/* playwright playwright-* @playwright/*
`)

/** Whether a package holds no code that runs. */
export const isTypeOnly = (name: string): boolean => typeOnly.test(name)

/** An inert package cannot affect a browser test, a global one can affect all, a library those that run its code. */
export const packageRole = (name: string): "inert" | "global" | "library" => {
  if (isTypeOnly(name) || inert.test(name)) return "inert"
  return global.test(name) ? "global" : "library"
}
