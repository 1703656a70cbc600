repos:
  - repo: YOUR-DDBCAP-REPOSITORY
    rev: YOUR-TAG
    hooks:
      - id: ddbcap-check
        args: [workload.yaml, --max-increase, 10%]
