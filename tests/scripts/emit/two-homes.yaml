tables:
  near:
    items:
      note: {size: 1KB, count: 1k}
    indexes:
      by-other: {}
  far:
    region: ap-south-1
    items:
      memo: {size: 1KB, count: 1k}
patterns:
  save: {op: PutItem, item: note, rate: 5/s}
