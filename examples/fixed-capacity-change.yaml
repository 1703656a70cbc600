# A pull request that costs no money yet, and takes most of the table's headroom.
# Check it with: ddbcap check FILE --baseline fixed-capacity.yaml
extends: fixed-capacity.yaml
patterns:
  record: {op: TransactWriteItems, size_after: 1.5KB}
