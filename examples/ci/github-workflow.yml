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
      - uses: YOUR-ORG/ddbcap@YOUR-TAG
        with:
          workloads: workload.yaml
          max-increase: 10%
