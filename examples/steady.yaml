# Sensor readings that arrive evenly, day and night. Reserved capacity wins.
name: steady

traffic:
  default:
    daily: {"03:00": 0.9, "15:00": 1.1}
    noise: 2%

tables:
  readings:
    new: false
    key: {partition: sensorId, sort: takenAt}
    capacity: {mode: provisioned, read: 400, write: {min: 1000, max: 6000, target: 70%}}
    items:
      reading: {size: 300B, ttl: 30d}
    spread:
      sensorId: {distinct: 120k}
      takenAt: {order: increasing}

patterns:
  record: {op: PutItem, item: reading, rate: 2000/s}
  last-hour: {op: Query, items: {reading: 60}, rate: 80/s}
