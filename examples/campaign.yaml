# A table with a usual month and two episodes: a campaign in its second month, and a quarterly rebuild.
# The plan schedules capacity for each, and reserves for neither.
name: campaign

traffic:
  default:
    daily: {"04:00": 0.4, "19:00": 1}
    events:
      - {name: spring sale, start: day 45 09:00, ramp: 10m, duration: 6h, multiplier: 8}

tables:
  coupons:
    new: false
    key: {partition: code}
    key_types: {code: S}
    items:
      coupon: {size: 700B, count: 40M}
    spread:
      code: {unique: true}
    capacity: {read: {min: 400, max: 4000}, write: {min: 200, max: 2000}}

patterns:
  look-up: {op: GetItem, item: coupon, rate: 1500/s}
  redeem: {op: UpdateItem, item: coupon, rate: 400/s}
  rebuild:
    op: UpdateItem
    item: coupon
    run: {start: day 20 02:00, duration: 3h, every: 3mo, requests: 40M}
