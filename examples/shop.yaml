# An online shop: a daily curve, busier weekends, and one sale.
name: shop
region: us-east-1

traffic:
  shoppers:
    timezone: America/New_York
    daily: {"00:00": 0.3, "04:00": 0.15, "09:00": 1, "20:00": 1.6}
    weekly: {sat: 1.3, sun: 1.3}
    events:
      - {name: sale, start: day 12 10:00, ramp: 30m, duration: 2h, multiplier: 3}

tables:
  orders:
    key: {partition: customerId, sort: orderId}
    items:
      order: {size: {900B: 70%, 2.5KB: 30%}, count: 40M}
    indexes:
      by-status:
        key: {partition: status, sort: createdAt}
        projection: keys-only
    spread:
      customerId: {distinct: 2M, zipf: 0.8}
      status: {shares: {open: 70%, shipped: 25%, returned: 5%}}

patterns:
  place-order: {op: PutItem, item: order, rate: 150/s, traffic: shoppers}
  ship-order: {op: UpdateItem, item: order, changes: [status], rate: 120/s, traffic: shoppers}
  order-history: {op: Query, items: {order: 20}, rate: 900/s, traffic: shoppers}

budget: {monthly: 5000, increase: 10%}
