# A pull request against the shop: orders grow past 1 KB, and a new index copies them whole.
#   ddbcap diff examples/shop.yaml examples/shop-change.yaml
extends: shop.yaml

tables:
  orders:
    items:
      order: {size: {900B: null, 1100B: 70%}}
    indexes:
      by-warehouse:
        key: {partition: warehouseId, sort: createdAt}
    spread:
      warehouseId: {distinct: 40}
