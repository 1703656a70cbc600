- id: ddbcap-check
  name: ddbcap check
  description: Stops a commit that breaks the DynamoDB budget. Needs ddbcap on the PATH.
  entry: examples/ci/pre-commit
  language: script
  # The cost also moves with the files that a workload refers to, whatever they are called.
  always_run: true
  pass_filenames: false
