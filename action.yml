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
  base-artifacts:
    description: A folder with the base's build output, at the same paths as in the repository. It implies `artifacts`.
    default: ""
  command:
    description: >-
      A linter's command line, to run `ratchet run` with it in place of `ratchet check`.
      Quotes group words, and no shell reads it.
    default: ""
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

    # The checkout may be a stranger's. Python's -I keeps its modules off the path, and no program is looked up in it.
    - name: Install ratchet
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        cd "$RUNNER_TEMP"
        unset PYTHONPATH
        # With `update-environment: false` nobody else says where libpython is, and some self-hosted runners need that.
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "${PYTHON:-python3}" -I -m venv ratchet
        python=ratchet/bin/python
        if [ -d ratchet/Scripts ]; then python=ratchet/Scripts/python; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        DIRECTORY: ${{ inputs.working-directory }}
        BASE: ${{ inputs.base }}
        RULES: ${{ inputs.rules }}
        ALL: ${{ inputs.all }}
        ARTIFACTS: ${{ inputs.artifacts }}
        BASE_ARTIFACTS: ${{ inputs.base-artifacts }}
        COMMAND: ${{ inputs.command }}
        STRICT: ${{ inputs.strict }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      run: |
        set -f
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        python=$RUNNER_TEMP/ratchet/bin/python
        if [ -d "$RUNNER_TEMP/ratchet/Scripts" ]; then python=$RUNNER_TEMP/ratchet/Scripts/python; fi

        # Git runs where `.git` is, since a folder below can be dressed up as a repository that names a program to run.
        workspace=$PWD
        cd -- "${DIRECTORY:-.}"
        top=
        folder=$PWD
        while [[ $folder == "$workspace"/* ]]; do
          if [ -L "$folder" ]; then
            echo "::error::working-directory goes through a symlink, which a branch can point anywhere; name the real folder"
            exit 2
          fi
          if [ -z "$top" ] && [ -e "$folder/.git" ]; then top=$folder; fi
          folder=${folder%/*}
        done
        top=$(cd "${top:-$folder}" && pwd -P)

        outside_path=
        IFS=: read -ra entries <<< "$PATH"
        for entry in "${entries[@]}"; do
          if [[ $entry == /* && $entry/ != "$workspace"/* ]]; then outside_path+=${outside_path:+:}$entry; fi
        done
        git() {
          PATH=$outside_path command git -C "$top" -c safe.bareRepository=explicit -c core.hooksPath=/dev/null "$@"
        }
        fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

        # In a `container:` job the checkout belongs to another user. Trust it for this step alone.
        if ! git rev-parse --git-dir > /dev/null 2>&1; then
          settings=$RUNNER_TEMP/ratchet.gitconfig
          git config --file "$settings" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
          git config --file "$settings" safe.directory "$top"
          export GIT_CONFIG_GLOBAL=$settings
        fi

        arguments=(check)
        if [ -n "$COMMAND" ]; then arguments=(run); fi

        # Fetch as little history as the event needs.
        head=$(git rev-parse HEAD)
        if [ "$ALL" = true ]; then
          arguments+=(--all)
        elif [ "$(git rev-parse --is-shallow-repository)" = false ]; then
          :
        elif [ -z "$BASE" ] && [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$head" = "$GITHUB_SHA" ]; then
          git rev-parse --quiet --verify 'HEAD^1' > /dev/null || fetch --depth=2 origin "$head"
        elif [ -z "$BASE" ] && [ -n "$QUEUE_BASE" ]; then
          git cat-file -e "$QUEUE_BASE" 2> /dev/null || fetch --depth=1 origin "$QUEUE_BASE"
          arguments+=(--no-merge-base)
        else
          fetch --unshallow --filter=blob:none origin "$head" '+refs/heads/*:refs/remotes/origin/*'
        fi

        for rule in $RULES; do arguments+=("--rule=$rule"); done
        if [ -n "$BASE" ]; then arguments+=("--base=$BASE"); fi
        if [ -n "$FORMAT" ]; then arguments+=("--format=$FORMAT"); fi
        if [ -n "$OUTPUT" ]; then arguments+=("--output=$OUTPUT"); fi
        if [ "$ARTIFACTS" = true ] || [ -n "$BASE_ARTIFACTS" ]; then arguments+=(--artifacts); fi
        if [ -n "$BASE_ARTIFACTS" ]; then arguments+=("--base-artifacts=$BASE_ARTIFACTS"); fi
        if [ "$STRICT" = true ]; then arguments+=(--strict); fi
        if [ -n "$COMMAND" ]; then
          split='import os, shlex; print(*shlex.split(os.environ["COMMAND"]), sep="\0", end="\0")'
          "$python" -I -c "$split" > "$RUNNER_TEMP/ratchet.words"
          arguments+=(--)
          while IFS= read -r -d '' word; do arguments+=("$word"); done < "$RUNNER_TEMP/ratchet.words"
        fi

        # The PATH is as the workflow left it, so a command finds the project's own tools.
        "$python" -I -m ratchets "${arguments[@]}"
