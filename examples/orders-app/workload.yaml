# The recording gives the tables, the patterns and each journey's calls. This adds what tests cannot know.
name: orders-app
sources: [recording.json]

journeys:
  checkout: {rate: 40/s}
  ship: {rate: 40/s}
  history: {rate: 300/s, budget: {read_units: 5}}

tables:
  orders:
    items:
      item: {count: 50M}
    spread:
      orderId: {unique: true}
      customerId: {distinct: 10k}

budget: {unit_increase: 10%}
