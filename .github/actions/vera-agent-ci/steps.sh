# shellcheck shell=bash
# What the shell steps of Vera's actions share. Inputs arrive as environment variables, and no message repeats one.

# must <input> <value> <pattern> <what it must be>
must() {
  [[ $2 =~ ^($3)$ ]] && return
  echo "::error title=Vera::The input $1 must be $4."
  exit 1
}

must_be_version() { must "$1" "$2" '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?|[a-uw-z][a-z][a-z0-9-]*' 'an exact version or a dist-tag'; }
must_be_count() { must "$1" "$2" '[0-9]{1,7}' 'a whole number'; }
must_be_boolean() { must "$1" "$2" 'true|false' 'true or false'; }
must_be_web_url() { must "$1" "$2" '|https?://[^[:space:]]+' 'an http:// or https:// URL'; }
must_be_safe_url() {
  must "$1" "$2" 'https://[^[:space:]@]+|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?(/[^[:space:]]*)?' \
    'an https:// URL, or http://localhost, so that no token is sent in clear'
}
must_be_token() {
  must "$1" "$2" "$3[A-Za-z0-9_-]+" "a $3… token. A pull request from a fork gets no secrets"
  echo "::add-mask::$2"
}

work="${RUNNER_TEMP:?}/vera"
mkdir -p "$work"

# The version "project" is the one that the repository has installed itself.
install_agent() {
  if [[ $1 == project ]]; then
    command -v "$PWD/node_modules/.bin/vera-agent" >"$work/bin" && return
    echo "::error title=Vera::agent-version is project, and there is no node_modules/.bin/vera-agent. Install it first."
    exit 1
  fi
  npm install --prefix "$work" --ignore-scripts --no-audit --no-fund "vera-agent@$1"
  echo "$work/node_modules/.bin/vera-agent" >"$work/bin"
}

# The command of the agent's own Playwright. The one in a project's node_modules/.bin may want another Chromium.
agent_playwright() {
  # pnpm's bin is a script beside the package, and npm's a link into it.
  node -p 'const bin = process.argv[1], folder = path.join(bin, "../../vera-agent")
    const paths = [fs.realpathSync(fs.existsSync(folder) ? folder : bin)]
    path.join(require.resolve("playwright-core/package.json", { paths }), "../cli.js")' "$(<"$work/bin")"
}

agent() { "$(<"$work/bin")" "$@"; }

# Runs the agent with workflow commands off, since test names and page text reach its output.
fenced() {
  local token status=0
  token=$(node -p 'crypto.randomUUID()')
  echo "::stop-commands::$token"
  "$@" 2>&1 || status=$?
  printf '\n::%s::\n' "$token"
  return "$status"
}

# Keeps a command's JSON for the report step, which gives the verdict: an empty file is exit 2 there.
keep_json() { agent "$1" --json "${@:2}" >"$work/report.json" || true; }

# The flags that vera-run and vera-check share, as the array `flags`.
read_flags() {
  flags=()
  [[ -z $ENVIRONMENT ]] || flags+=("--env=$ENVIRONMENT")
  [[ -z $BASE_URL ]] || flags+=("--base-url=$BASE_URL")
  [[ -z $SOURCE_MAPS ]] || flags+=("--source-maps=$SOURCE_MAPS")
  while read -r header; do [[ -z $header ]] || flags+=("--header=$header"); done <<<"$HEADERS"
  read -r -d '' -a extra <<<"$ARGS" || true
  flags+=(${extra[@]+"${extra[@]}"})
}
