name: DynamoDB cost
on:
  pull_request:
  push: {branches: [main]}

permissions:
  contents: read
  pull-requests: write

jobs:
  ddbcap:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Set up OpenTofu and the credentials for its state here, as in your other jobs.
      - run: |
          tofu init -input=false
          tofu plan -input=false -out="$RUNNER_TEMP/plan.out"
          tofu show -json "$RUNNER_TEMP/plan.out" >plan.json
      - uses: YOUR-ORG/ddbcap@YOUR-TAG
        with:
          workloads: plan.json
          max-increase: 10%
