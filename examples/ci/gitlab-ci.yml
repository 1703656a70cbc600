ddbcap:
  image: YOUR-IMAGE # Debian or Ubuntu, with GCC 16 and CMake 4.4
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    DDBCAP_REPOSITORY: YOUR-DDBCAP-REPOSITORY
    DDBCAP_TAG: YOUR-TAG
  cache: {key: ddbcap-$DDBCAP_TAG, paths: [.ddbcap/build/ddbcap], when: always}
  before_script:
    - apt-get update -qq && apt-get install -y -qq git tzdata
    - test -x .ddbcap/build/ddbcap || git clone --depth 1 --branch "$DDBCAP_TAG" "$DDBCAP_REPOSITORY" .ddbcap
    - test -x .ddbcap/build/ddbcap || .ddbcap/scripts/build
  script:
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - check() { .ddbcap/build/ddbcap check workload.yaml --base-ref "$base" --max-increase 10% "$@"; }
    - check --format junit --output ddbcap.xml || true
    - check
  artifacts: {reports: {junit: ddbcap.xml}, when: always}
