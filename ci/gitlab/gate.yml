# Grades every merge request. Add it to .gitlab-ci.yml and set JUDGE_SOURCE.
grade:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # SET THIS to where judge comes from, as arguments of `cargo install`:
    # "--git <URL of your copy of judge> --rev <commit>"
    JUDGE_SOURCE: ""
  before_script:
    # Everything but submissions/ comes from the target branch.
    - git fetch --quiet origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git checkout --quiet --detach FETCH_HEAD
    - git restore --source="$CI_COMMIT_SHA" --staged --worktree -- submissions
    - test ! -L submissions
  script:
    - read -ra source <<<"${JUDGE_SOURCE:?set it in this job}"
    - cargo install --locked "${source[@]}"
    - judge run --sandbox require --report results.xml --report results.html
  artifacts:
    when: always
    paths:
      - results.html
    reports:
      junit: results.xml
