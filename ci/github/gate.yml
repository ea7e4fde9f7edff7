# Grades every pull request. Copy it to .github/workflows/ and say where judge comes from.
name: Grade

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
          if [ -n "$JUDGE_URL" ]; then
            curl -fsSL --retry 3 --create-dirs -o "$RUNNER_TEMP/bin/judge" "$JUDGE_URL"
            sha256sum --check <<<"${JUDGE_SHA256:?set it at the top of this workflow}  $RUNNER_TEMP/bin/judge"
            chmod +x "$RUNNER_TEMP/bin/judge"
          else
            read -ra source <<<"${JUDGE_SOURCE:?set it or JUDGE_URL at the top of this workflow}"
            cargo +stable install --locked --root "$RUNNER_TEMP" "${source[@]}"
          fi
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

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
