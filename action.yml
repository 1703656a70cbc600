name: ddbcap check
description: Says what a pull request does to the DynamoDB bill, and fails it past the budget.

inputs:
  workloads:
    description: The workloads, or plans, templates and folders in their place, one on each line. A line may be a pattern such as services/*/workload.yaml.
    required: true
  base-ref:
    description: The commit to compare with. By default, where a pull request leaves its base branch, or the branch as it was before a push.
    default: ""
  prepare:
    description: A command that makes the generated files. It runs in a checkout of the base, and in that of the change.
    default: ""
  max-monthly:
    description: The most that a month may cost, in dollars, in place of the workload's budget.
    default: ""
  max-increase:
    description: The largest rise, such as 10% or 250, in place of the workload's budget.
    default: ""
  max-unit-increase:
    description: The most that one request's units may rise, such as 10%, in place of the workload's budget.
    default: ""
  fail-on:
    description: The mildest finding that fails (error, warning, note or never).
    default: ""
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  program:
    description: An installed ddbcap. By default the action builds its own and caches it.
    default: ""

outputs:
  passed:
    description: true or false.
    value: ${{ steps.check.outputs.passed }}
  changed:
    description: Whether anything differs from the base.
    value: ${{ steps.check.outputs.changed }}

runs:
  using: composite
  steps:
    # hashFiles() sees only the user's workspace.
    - id: sources
      if: inputs.program == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find CMakeLists.txt cmake pricing src -type f -exec sha256sum {} + | sort | sha256sum)
        echo "key=ddbcap-$RUNNER_OS-$RUNNER_ARCH-${digest%% *}" >>"$GITHUB_OUTPUT"

    - id: restore
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ runner.temp }}/ddbcap

    - id: build
      if: inputs.program == ''
      shell: bash
      run: |
        if ! "$RUNNER_TEMP/ddbcap" --version 2>/dev/null; then
          "$GITHUB_ACTION_PATH/scripts/build"
          cp "$GITHUB_ACTION_PATH/build/ddbcap" "$RUNNER_TEMP/ddbcap"
        fi

    # Saved here, since a job whose check fails would not save it at its end.
    - if: inputs.program == '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ runner.temp }}/ddbcap

    - id: check
      shell: bash
      env:
        WORKLOADS: ${{ inputs.workloads }}
        BASE_REF: ${{ inputs.base-ref }}
        MAX_MONTHLY: ${{ inputs.max-monthly }}
        MAX_INCREASE: ${{ inputs.max-increase }}
        MAX_UNIT_INCREASE: ${{ inputs.max-unit-increase }}
        PREPARE: ${{ inputs.prepare }}
        FAIL_ON: ${{ inputs.fail-on }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ inputs.token }}
        PROGRAM: ${{ inputs.program }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        "$GITHUB_ACTION_PATH/scripts/github-check"
