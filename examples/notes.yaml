# The smallest useful workload: one table, two requests and a daily curve.
name: notes

traffic:
  default:
    daily: {"04:00": 0.2, "14:00": 1}

tables:
  notes:
    key: {partition: userId, sort: noteId}
    items:
      note: {size: 1.5KB, count: 10M}
    spread:
      userId: {distinct: 20k}

patterns:
  save-note: {op: PutItem, item: note, rate: 100/s}
  list-notes: {op: Query, items: {note: 20}, rate: 300/s}
