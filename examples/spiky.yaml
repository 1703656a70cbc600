# A quiz that is quiet but for ten minutes every 17 hours, which no schedule follows. On-demand wins.
name: spiky

traffic:
  default:
    events:
      - {name: live round, start: day 1 19:00, duration: 10m, multiplier: 60, every: 17h}

tables:
  answers:
    key: {partition: playerId, sort: questionId}
    items:
      answer: {size: 400B, ttl: 7d}
    spread:
      playerId: {distinct: 200k}

patterns:
  answer: {op: PutItem, item: answer, rate: 40/s}
  my-answers: {op: Query, items: {answer: 12}, rate: 25/s}
