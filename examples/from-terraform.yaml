# The plan gives the keys, indexes and capacity. This file adds the items and the traffic.
# Make your own with: terraform plan -out=plan.out && terraform show -json plan.out > plan.json
# A real plan holds secrets, so keep it out of git.
name: help desk
region: eu-west-1
sources: [data/tickets-plan.json]

traffic:
  default:
    timezone: Europe/Dublin
    daily: {"03:00": 0.3, "10:00": 1.4, "16:00": 1.3, "21:00": 0.5}

tables:
  tickets:
    items:
      ticket: {size: 1.8KB, count: 12M}
    spread:
      ticketId: {distinct: 4k}
      ownerId: {distinct: 600}

patterns:
  open-ticket: {op: PutItem, item: ticket, peak_rate: 40/s}
  read-ticket: {op: GetItem, item: ticket, peak_rate: 600/s}
  my-tickets: {op: Query, index: by-owner, items: {ticket: 25}, peak_rate: 80/s}
