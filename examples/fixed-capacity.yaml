# A table on fixed capacity, whose bill stays the same whatever its requests take.
name: ledger
tables:
  entries:
    new: false
    key: {partition: id}
    capacity: {read: 100, write: 1000}
    items:
      entry: {size: 900B, count: 1M}
    spread:
      id: {unique: true}

patterns:
  record: {op: PutItem, item: entry, rate: 200/s, budget: {write_units: 5}}

budget: {increase: 10%, unit_increase: 10%}
