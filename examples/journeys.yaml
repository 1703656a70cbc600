# Each journey has one rate, and the patterns that it calls follow from it.
name: social
region: us-east-1

traffic:
  default:
    daily: {"04:00": 0.3, "12:00": 1, "20:00": 1.5}

tables:
  social:
    key: {partition: pk, sort: sk}
    items:
      user: {size: 1.2KB, count: 5M}
      follow: {size: 100B, count: 200M}
    spread:
      pk: {distinct: 20k}

patterns:
  list-followers: {op: Query, items: {follow: 50}}
  get-users: {op: BatchGetItem, items: {user: 25}}
  add-follow: {op: PutItem, item: follow}
  count-follow: {op: UpdateItem, item: user}

journeys:
  feed: {rate: 300/s, calls: {list-followers: 1, get-users: 2}, budget: {read_units: 30}}
  follow: {rate: {low: 5/s, likely: 20/s, high: 60/s}, calls: {add-follow: 1, count-follow: 2}}
