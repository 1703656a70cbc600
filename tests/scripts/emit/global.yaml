region: us-west-2
tables:
  profiles:
    key: {partition: id}
    capacity:
      read: 10
      write: {min: 5, max: 50, target: 60%}
    items:
      profile: {size: 1KB, count: 1M}
    indexes:
      by-mail: {key: {partition: mail}}
    replicas:
      us-east-1: {class: standard-ia, pitr: true, capacity: {read: 30, write: {min: 5, max: 50, target: 60%}}}
      eu-west-1: {}
  ledger:
    key: {partition: id}
    capacity: {max_read: 500, max_write: 200}
    items:
      entry: {size: 1KB, count: 1M}
    replicas: [us-east-1]
    replica_consistency: strong
    witness: us-east-2
patterns:
  save: {op: PutItem, item: profile, rate: 5/s}
