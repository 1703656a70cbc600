# One table for three item types. `keys` says what the overloaded key attributes hold for each.
name: single-table

traffic:
  default:
    timezone: Europe/Berlin
    daily: {"03:00": 0.2, "11:00": 1, "16:00": 1.2, "22:00": 0.4}
    weekly: {sat: 0.4, sun: 0.3}

tables:
  helpdesk:
    key: {partition: PK, sort: SK}
    items:
      customer:
        attributes: {PK: 14B, SK: 8B, name: 30B, email: 32B, plan: 8B}
        count: 300k
        keys: {PK: customer}
      ticket:
        attributes: {PK: 14B, SK: 20B, GSI1PK: 10B, GSI1SK: 24B, subject: 80B, body: 1.6KB, state: 6B}
        count: 9M
        keys: {PK: customer, GSI1PK: agent}
      comment:
        size: {p50: 500B, p99: 6KB, max: 40KB}
        count: 50M
        keys: {PK: ticket}
    indexes:
      GSI1:
        key: {partition: GSI1PK, sort: GSI1SK}
        projection: [subject, state]
        items: {ticket: 100%}
    spread:
      customer: {distinct: 40k, zipf: 1}
      ticket: {distinct: 5k}
      agent: {distinct: 300}

patterns:
  open-ticket:
    op: TransactWriteItems
    rate: 12/s
    actions:
      - {op: ConditionCheck, item: customer}
      - {op: PutItem, item: ticket}
  reassign: {op: UpdateItem, item: ticket, changes: [GSI1PK], rate: 5/s}
  set-state: {op: UpdateItem, item: ticket, changes: [state], rate: 30/s}
  comment: {op: PutItem, item: comment, rate: 60/s}
  customer-page: {op: Query, items: {customer: 1, ticket: 10}, rate: 150/s}
  thread: {op: Query, items: {comment: {3: 60%, 15: 35%, 80: 5%}}, consistency: strong, rate: 200/s}
  agent-queue: {op: Query, index: GSI1, items: {ticket: 50}, returned: 30%, rate: 90/s}
