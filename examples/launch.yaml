# Ticket sales open on a new table, and the rates are guesses.
#   ddbcap review examples/launch.yaml
name: launch
region: eu-west-1

traffic:
  default:
    timezone: Europe/London
    daily: {"04:00": 0.2, "12:00": 1, "20:00": 1.3}
    events:
      - {name: doors open, start: day 3 10:00, ramp: 5m, duration: 90m, multiplier: 25, half_life: 45m}

tables:
  bookings:
    new: true
    key: {partition: bookingId}
    key_types: {bookingId: S, showId: S, seat: S}
    pitr: true
    items:
      booking: {size: 1.4KB, count: 20M}
    indexes:
      by-show:
        key: {partition: showId, sort: seat}
        projection: keys-only
    spread:
      bookingId: {unique: true}
      showId: {distinct: 400, hottest: 30%}

patterns:
  book: {op: PutItem, item: booking, condition_failures: 10%, rate: {low: 100/s, likely: 200/s, high: 500/s}}
  my-booking: {op: GetItem, item: booking, consistency: strong, rate: {low: 200/s, likely: 350/s, high: 900/s}}
  seat-map: {op: Query, index: by-show, items: {booking: 120}, rate: 60/s}

budget: {monthly: 2000}
