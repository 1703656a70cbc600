# An audit log that only grows.
#   ddbcap forecast examples/growth.yaml --months 24
name: growth

traffic:
  default:
    daily: {"03:00": 0.4, "14:00": 1.5}
    growth: 8%/month

tables:
  audit:
    key: {partition: tenantId, sort: eventId}
    items:
      order: {sample_file: data/orders.jsonl, count: 100M}
    spread:
      tenantId: {hottest: 35%, distinct: 900}
      eventId: {order: increasing}
    backups: {every: 7d, keep: 90d}

patterns:
  append: {op: PutItem, item: order, rate: 400/s}
  recent: {op: Query, items: {order: 25}, rate: 20/s}
