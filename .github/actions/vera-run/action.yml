name: Vera run
description: Runs a suite against a preview. Real failures fail the job; quarantined and flaky tests are warnings.

inputs:
  base-url:
    description: The preview's URL.
    required: true
  suite:
    description: A suite on a Vera server, which runs it. Without one, the repository's tests run here.
    default: ""
  api-url:
    description: With suite, the server's URL. It must be https, or http://localhost.
    default: ""
  token:
    description: With suite, a vera_… API token, from a secret.
    default: ""
  junit:
    description: Where to write JUnit XML.
    default: vera-junit.xml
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
      shell: bash
      env:
        BASE_URL: ${{ inputs.base-url }}
        SUITE: ${{ inputs.suite }}
        API_URL: ${{ inputs.api-url }}
        TOKEN: ${{ inputs.token }}
        JUNIT: ${{ inputs.junit }}
        AGENT_VERSION: ${{ inputs.agent-version }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        must base-url "$BASE_URL" '.+' "given. Did the step that deploys the preview set its output"
        must_be_web_url base-url "$BASE_URL"
        must junit "$JUNIT" '.+' 'a path'
        must_be_version agent-version "$AGENT_VERSION"
        if [[ -n $SUITE ]]; then
          must_be_token token "$TOKEN" vera_
          must_be_safe_url api-url "$API_URL"
        fi

    - name: Install vera-agent
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AGENT_VERSION: ${{ inputs.agent-version }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        install_agent "$AGENT_VERSION"

    - name: Run the suite
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ENVIRONMENT: ${{ inputs.env }}
        BASE_URL: ${{ inputs.base-url }}
        HEADERS: ${{ inputs.headers }}
        SOURCE_MAPS: ${{ inputs.source-maps }}
        ARGS: ${{ inputs.args }}
        SUITE: ${{ inputs.suite }}
        API_URL: ${{ inputs.api-url }}
        TOKEN: ${{ inputs.token }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        read_flags
        [[ -z $SUITE ]] || export VERA_API_URL=$API_URL VERA_TOKEN=$TOKEN
        unset TOKEN
        fenced keep_json test ${SUITE:+"--suite=$SUITE"} "${flags[@]}"

    - name: Report
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JUNIT: ${{ inputs.junit }}
      run: |
        source "$GITHUB_ACTION_PATH/../vera-agent-ci/steps.sh"
        agent report "$work/report.json" --no-comment "--junit=$JUNIT"
