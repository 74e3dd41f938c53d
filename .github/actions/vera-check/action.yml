name: Vera check
description: Runs the tests that a pull request needs, and comments. On the default branch, runs them all and saves the map.

inputs:
  base:
    description: The ref to compare with. By default, the pull request's base, or else the default branch.
    default: ""
  strict:
    description: Fail when the change touches a rule that no test protects.
    default: "false"
  comment:
    description: Comment on the pull request. The job needs the permission to write pull requests.
    default: "true"
  key:
    description: Tells this use's map and comment from those of others in the repository. Each env has its own already.
    default: check
  github-token:
    description: The token that comments.
    default: ${{ github.token }}
  base-url:
    description: A preview to test, in place of starting the app.
    default: ""
  env:
    description: An environment of .vera/config.json.
    default: ""
  headers:
    description: Secret headers for the base URL alone, one a line, as Header-Name=VARIABLE.
    default: ""
  source-maps:
    description: A folder that holds the build's source maps, when the app does not serve them.
    default: ""
  args:
    description: More arguments, split at white space, such as "--retries 1 -- --project=chromium".
    default: ""
  working-directory:
    description: Where to run.
    default: "."
  agent-version:
    description: An exact version of vera-agent, a dist-tag, or "project" for the one in node_modules.
    default: "project"

runs:
  using: composite
  steps:
    - name: Check the inputs
      id: plan
      shell: bash
      env:
        STRICT: ${{ inputs.strict }}
        COMMENT: ${{ inputs.comment }}
        KEY: ${{ inputs.key }}
        ENVIRONMENT: ${{ inputs.env }}
        BASE_URL: ${{ inputs.base-url }}
        AGENT_VERSION: ${{ inputs.agent-version }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        must_be_boolean strict "$STRICT"
        must_be_boolean comment "$COMMENT"
        must key "$KEY" '[A-Za-z0-9_-]{1,60}' 'letters, digits, _ and -'
        must_be_web_url base-url "$BASE_URL"
        must_be_version agent-version "$AGENT_VERSION"
        key=$KEY${ENVIRONMENT:+-${ENVIRONMENT//[^A-Za-z0-9_-]/_}}
        echo "key=${key:0:60}" >>"$GITHUB_OUTPUT"
        # Other events have the default branch as their ref, and may have checked out a stranger's code.
        if [[ $GITHUB_EVENT_NAME == schedule ]] ||
          [[ $GITHUB_EVENT_NAME =~ ^(push|workflow_dispatch)$ && $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]]; then
          echo "refresh=true" >>"$GITHUB_OUTPUT"
        fi

    - name: Install vera-agent
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AGENT_VERSION: ${{ inputs.agent-version }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        install_agent "$AGENT_VERSION"

    - name: Restore the default branch's map
      if: steps.plan.outputs.refresh != 'true'
      uses: actions/cache/restore@9255dc7a253b0ccc959486e2bca901246202afeb # v5.0.1
      with:
        path: ${{ runner.temp }}/vera/${{ steps.plan.outputs.key }}.vera-map
        key: vera-map.${{ steps.plan.outputs.key }}.${{ github.event.pull_request.base.sha || github.sha }}
        restore-keys: vera-map.${{ steps.plan.outputs.key }}.

    - name: Run the tests
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ENVIRONMENT: ${{ inputs.env }}
        BASE_URL: ${{ inputs.base-url }}
        HEADERS: ${{ inputs.headers }}
        SOURCE_MAPS: ${{ inputs.source-maps }}
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        KEY: ${{ steps.plan.outputs.key }}
        REFRESH: ${{ steps.plan.outputs.refresh }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        read_flags
        map="$work/$KEY.vera-map"
        if [[ $REFRESH == true ]]; then
          fenced keep_json test ${flags[@]+"${flags[@]}"}
          if fenced agent map export "$map"; then echo "exported=true" >>"$GITHUB_OUTPUT"; fi
        else
          # Without a map, every test runs.
          [[ ! -f $map ]] || fenced agent map pull "$map" || true
          base=${BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
          [[ $STRICT == true ]] || STRICT=
          fenced keep_json check --run ${base:+"--base=$base"} ${STRICT:+--strict} ${flags[@]+"${flags[@]}"}
        fi

    - name: Save the map
      if: steps.run.outputs.exported == 'true'
      uses: actions/cache/save@9255dc7a253b0ccc959486e2bca901246202afeb # v5.0.1
      with:
        path: ${{ runner.temp }}/vera/${{ steps.plan.outputs.key }}.vera-map
        key: vera-map.${{ steps.plan.outputs.key }}.${{ github.sha }}.${{ github.run_id }}.${{ github.run_attempt }}

    - name: Report
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        COMMENT: ${{ inputs.comment }}
        KEY: ${{ steps.plan.outputs.key }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        flags=("--key=$KEY")
        [[ $COMMENT == true ]] || flags+=(--no-comment)
        agent report "$work/report.json" "${flags[@]}"
