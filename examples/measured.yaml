# Today's measured traffic, plus a new feature.
name: measured

tables:
  carts:
    key: {partition: cartId}
    items:
      cart: {size: 1.1KB, count: 8M}
    spread:
      cartId: {unique: true}
    measured:
      write: {file: data/cart-writes.csv, values: sum}

patterns:
  save-for-later: {op: UpdateItem, item: cart, rate: 30/s}
  show-cart: {op: GetItem, item: cart, consistency: strong, rate: 400/s}
