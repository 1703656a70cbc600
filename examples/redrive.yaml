# A queue's redrive can start at any hour, so no schedule can prepare for it.
name: redrive
traffic:
  default:
    daily: {"04:00": 0.2, "19:00": 1}
tables:
  shipments:
    new: false
    key: {partition: shipmentId}
    key_types: {shipmentId: S}
    spread: {shipmentId: {unique: true}}
    items: {shipment: {size: 800B, count: 20M}}
    capacity: {read: 5, write: {min: 100, max: 5000, target: 70%}}
patterns:
  track: {op: UpdateItem, item: shipment, rate: 600/s}
  redrive: {op: UpdateItem, item: shipment, run: {start: any, duration: 15m, requests: 900k}}
