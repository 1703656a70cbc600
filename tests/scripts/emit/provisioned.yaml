name: "odd \"name\" ${var.x}\n%{ if true }"
region: eu-west-1
tables:
  9-lives:
    key: {partition: "id\"${x}", sort: "a\nb$${y}%{z}"}
    key_types: {"id\"${x}": S}
    class: standard-ia
    capacity:
      read: 20
      write:
        min: 5
        max: 400
        target: 55%
        scale_in_cooldown: 5m
        schedule:
          - {cron: "0 8 ? * MON-FRI *", timezone: Europe/Dublin, min: 100}
          - {at: "2099-01-15T09:30:00", max: 500}
    items:
      life: {size: 1KB, count: 1M, ttl: 30d}
    indexes:
      by-many: {key: {partition: [a, b], sort: [c, d]}, projection: [e, f], entry_size: 200B}
      by-time: {type: local, key: {sort: time}, projection: keys-only}
    warm_throughput: {read: 15000, write: 5000}
    pitr: true
    stream: true
    kinesis: true
    contributor_insights: true
  9_lives:
    items:
      other: {size: 1KB, count: 1k}
    capacity: {max_read: 100}
    indexes:
      by-meaning: {type: vector, attribute: embedding, dimensions: 8}
patterns:
  live: {op: PutItem, item: life, rate: 10/s}
