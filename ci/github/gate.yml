# Grades every pull request. Copy it to .github/workflows/ and set JUDGE_SOURCE.
name: Grade

on: pull_request

permissions:
  contents: read

env:
  # SET THIS to where judge comes from, as arguments of `cargo install`:
  # "--git <URL of your copy of judge> --rev <commit>"
  JUDGE_SOURCE: ""

defaults:
  run:
    shell: bash

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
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

      - name: Install judge
        run: |
          read -ra source <<<"${JUDGE_SOURCE:?set it at the top of this workflow}"
          cargo +stable install --locked "${source[@]}"

      - name: Grade
        run: |
          mkdir -p "$RUNNER_TEMP/reports"
          judge run --sandbox require \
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
