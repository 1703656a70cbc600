# An outbox whose index is keyed by topic, with one topic. The table's key is fine; the index's is not.
name: hot-key

tables:
  outbox:
    key: {partition: messageId}
    items:
      message: {size: 700B, ttl: 1d}
    indexes:
      by-topic:
        key: {partition: topic, sort: createdAt}
        projection: keys-only
    spread:
      messageId: {unique: true}
      topic: {distinct: 1}
      createdAt: {order: increasing}

patterns:
  publish: {op: PutItem, item: message, rate: 1500/s}
  poll: {op: Query, index: by-topic, items: {message: 150}, rate: 10/s}
