name: ratchet
description: Keep the debt a repository has, and refuse any more.
inputs:
  base:
    description: The ref to compare with. By default the event's base.
    default: ""
  working-directory:
    description: Where to run, for a package of a monorepo.
    default: "."
  rules:
    description: Only these rules, divided by spaces or line breaks.
    default: ""
  all:
    description: Check every file against the committed baselines, with no base.
    default: "false"
  artifacts:
    description: Also run the rules that read build output.
    default: "false"
  strict:
    description: Fail on limits too, not only on guards.
    default: "false"
  format:
    description: The format of the document, such as sarif or markdown.
    default: ""
  output:
    description: A file for that document, from the working directory.
    default: ""
  python-version:
    description: The Python that runs ratchet. Later steps do not see it.
    default: "3.13"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install ratchet
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps modules of the checkout, which may be a stranger's, off Python's path.
      run: |
        "${PYTHON:-python3}" -I -m venv "$RUNNER_TEMP/ratchet"
        PATH="$RUNNER_TEMP/ratchet/bin:$RUNNER_TEMP/ratchet/Scripts:$PATH"
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        RULES: ${{ inputs.rules }}
        ALL: ${{ inputs.all }}
        ARTIFACTS: ${{ inputs.artifacts }}
        STRICT: ${{ inputs.strict }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      run: |
        PATH="$RUNNER_TEMP/ratchet/bin:$RUNNER_TEMP/ratchet/Scripts:$PATH"
        command=(ratchet check)
        head=$(git rev-parse HEAD)
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

        # Fetch as little history as the event needs.
        if [ "$ALL" = true ]; then
          command+=(--all)
        elif [ "$(git rev-parse --is-shallow-repository)" = false ]; then
          :
        elif [ -z "$BASE" ] && [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$head" = "$GITHUB_SHA" ]; then
          git rev-parse --quiet --verify 'HEAD^1' > /dev/null || fetch --depth=2 origin "$head"
        elif [ -z "$BASE" ] && [ -n "$QUEUE_BASE" ]; then
          git cat-file -e "$QUEUE_BASE" 2> /dev/null || fetch --depth=1 origin "$QUEUE_BASE"
          command+=(--no-merge-base)
        else
          fetch --unshallow --filter=blob:none origin "$head" '+refs/heads/*:refs/remotes/origin/*'
        fi

        set -f
        for rule in $RULES; do command+=("--rule=$rule"); done
        if [ -n "$BASE" ]; then command+=("--base=$BASE"); fi
        if [ -n "$FORMAT" ]; then command+=("--format=$FORMAT"); fi
        if [ -n "$OUTPUT" ]; then command+=("--output=$OUTPUT"); fi
        if [ "$ARTIFACTS" = true ]; then command+=(--artifacts); fi
        if [ "$STRICT" = true ]; then command+=(--strict); fi
        "${command[@]}"
