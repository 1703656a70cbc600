sources: [existing-stack.json]
tables:
  Ledger4F2:
    items:
      entry: {size: 1KB, count: 1M}
  profiles:
    items:
      profile: {size: 1KB, count: 1M}
patterns:
  save: {op: PutItem, item: entry, rate: 50/s}
  load: {op: PutItem, item: entry, run: {start: day 3 10:00, duration: 1h, requests: 9M}}
  read: {op: GetItem, item: profile, rate: 300/s}
