# Grades every merge request. Add it to .gitlab-ci.yml and say where judge comes from.
grade:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # SET THESE to a release's judge-linux-x86_64, and to its digest from SHA256SUMS.
    JUDGE_URL: ""
    JUDGE_SHA256: ""
    # OR, to build it in some minutes, set this to arguments of `cargo install`:
    # "--git <URL of your copy of judge> --rev <commit>"
    JUDGE_SOURCE: ""
  before_script:
    # Everything but submissions/ comes from the target branch.
    - git fetch --quiet origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git checkout --quiet --detach FETCH_HEAD
    - git restore --source="$CI_COMMIT_SHA" --staged --worktree -- submissions
    - test ! -L submissions
  script:
    - |
      if [ -n "$JUDGE_URL" ]; then
        curl -fsSL --retry 3 -o /usr/local/bin/judge "$JUDGE_URL"
        sha256sum --check <<<"${JUDGE_SHA256:?set it in this job}  /usr/local/bin/judge"
        chmod +x /usr/local/bin/judge
      else
        read -ra source <<<"${JUDGE_SOURCE:?set it or JUDGE_URL in this job}"
        cargo install --locked "${source[@]}"
      fi
    - judge run --sandbox require --report results.xml --report results.html
  artifacts:
    when: always
    paths:
      - results.html
    reports:
      junit: results.xml
