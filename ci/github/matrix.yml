# Grades every pull request on several machines. Copy it to .github/workflows/, say where judge
# comes from, and make `merge` the required check.
name: Grade in shards

on: pull_request

permissions:
  contents: read

env:
  # SET THESE to a release's judge-linux-x86_64, and to its digest from SHA256SUMS.
  JUDGE_URL: ""
  JUDGE_SHA256: ""
  # OR, to build it in some minutes, set this to arguments of `cargo install`:
  # "--git <URL of your copy of judge> --rev <commit>"
  JUDGE_SOURCE: ""

defaults:
  run:
    shell: bash

jobs:
  # Installed once, since shards of different builds do not merge.
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - name: Install judge
        run: |
          if [ -n "$JUDGE_URL" ]; then
            curl -fsSL --retry 3 --create-dirs -o "$RUNNER_TEMP/bin/judge" "$JUDGE_URL"
            sha256sum --check <<<"${JUDGE_SHA256:?set it at the top of this workflow}  $RUNNER_TEMP/bin/judge"
            chmod +x "$RUNNER_TEMP/bin/judge"
          else
            read -ra source <<<"${JUDGE_SOURCE:?set it or JUDGE_URL at the top of this workflow}"
            cargo +stable install --locked --root "$RUNNER_TEMP" "${source[@]}"
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: judge
          path: ${{ runner.temp }}/bin/judge
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false

      # The commit under test merges the pull request into its first parent, the base.
      - name: Take only submissions/ from the pull request
        run: |
          git checkout --quiet --detach "$GITHUB_SHA^1"
          git restore --source="$GITHUB_SHA" --staged --worktree -- submissions
          if [ -L submissions ]; then echo "error: submissions is a link" >&2; exit 2; fi

      - uses: actions/download-artifact@v4
        with:
          name: judge
          path: ${{ runner.temp }}/bin

      # A failed submission (exit 1) is left to the merge, and so are the annotations.
      - name: Grade a share
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          chmod +x "$RUNNER_TEMP/bin/judge"
          GITHUB_ACTIONS=false "$RUNNER_TEMP/bin/judge" run --sandbox require \
            --shard "$SHARD/$SHARDS" --report "$RUNNER_TEMP/shard-$SHARD.json" || [ $? = 1 ]

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: shard
    # GitHub counts a required check that was skipped as passed, so this job is never skipped.
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: judge
          path: ${{ runner.temp }}/bin

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}

      - name: Merge
        run: |
          chmod +x "$RUNNER_TEMP/bin/judge"
          mkdir -p "$RUNNER_TEMP/reports"
          "$RUNNER_TEMP/bin/judge" report "$RUNNER_TEMP"/shard-*.json \
            --report "$RUNNER_TEMP/reports/results.html" --report "$RUNNER_TEMP/reports/results.md"

      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/reports/results.md" >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: ${{ runner.temp }}/reports
          overwrite: true
