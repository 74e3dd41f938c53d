name: Vera agent
description: Runs the tests that are queued on a Vera server on this runner, until the queue is empty.

inputs:
  api-url:
    description: The server's URL. It must be https, or http://localhost.
    required: true
  agent-token:
    description: A vera_agent_… token, from a secret.
    required: true
  suite:
    description: Queue this suite first, and end with its verdict.
    default: ""
  timeout:
    description: Take no new run after this many seconds. 0 is no limit.
    default: "0"
  idle-exits:
    description: End after this many polls in a row that find no work.
    default: "2"
  agent-version:
    description: An exact version of vera-agent, a dist-tag, or "project" for the one in node_modules.
    default: "project"
  node-version:
    description: An exact version of Node, or its major number.
    default: "22.21.1"
  install-playwright:
    description: Install Chromium and the libraries that it needs.
    default: "true"

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        API_URL: ${{ inputs.api-url }}
        AGENT_TOKEN: ${{ inputs.agent-token }}
        TIMEOUT: ${{ inputs.timeout }}
        IDLE_EXITS: ${{ inputs.idle-exits }}
        AGENT_VERSION: ${{ inputs.agent-version }}
        NODE_VERSION: ${{ inputs.node-version }}
        INSTALL_PLAYWRIGHT: ${{ inputs.install-playwright }}
      run: |
        source "$GITHUB_ACTION_PATH/steps.sh"
        must_be_token agent-token "$AGENT_TOKEN" vera_agent_
        must_be_safe_url api-url "$API_URL"
        must_be_count timeout "$TIMEOUT"
        must_be_count idle-exits "$IDLE_EXITS"
        must_be_version agent-version "$AGENT_VERSION"
        must node-version "$NODE_VERSION" '[0-9]+(\.[0-9]+\.[0-9]+)?|latest' 'an exact version, a major number or latest'
        must_be_boolean install-playwright "$INSTALL_PLAYWRIGHT"

    - uses: actions/setup-node@2028fbc5c25fe9cf00d9f06a71cc4710d4507903 # v6.0.0
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false

    - name: Install vera-agent
      shell: bash
      env:
        AGENT_VERSION: ${{ inputs.agent-version }}
        INSTALL_PLAYWRIGHT: ${{ inputs.install-playwright }}
      run: |
        source "$GITHUB_ACTION_PATH/steps.sh"
        install_agent "$AGENT_VERSION"
        if [[ $INSTALL_PLAYWRIGHT == true ]]; then
          node "$(agent_playwright)" install --with-deps --only-shell chromium
        fi

    - name: Drain the queue
      shell: bash
      env:
        VERA_API_URL: ${{ inputs.api-url }}
        VERA_AGENT_TOKEN: ${{ inputs.agent-token }}
        SUITE: ${{ inputs.suite }}
        TIMEOUT: ${{ inputs.timeout }}
        IDLE_EXITS: ${{ inputs.idle-exits }}
      run: |
        source "$GITHUB_ACTION_PATH/steps.sh"
        fenced agent run --drain "--timeout=$TIMEOUT" "--idle-exits=$IDLE_EXITS" ${SUITE:+"--suite=$SUITE"}
