# Every kind of charge: a global table with DAX, streams and backups, a vector index, and commitments.
name: whole-bill

pricing:
  discount: 5%
  free_tier: true

commitments:
  reserved: [{region: us-east-1, term: 1y, read: 200}]
  savings_plan: {per_hour: 0.5}

tables:
  profiles:
    new: false
    key: {partition: userId}
    capacity: proposed
    replicas:
      eu-west-1: {pitr: false}
    items:
      profile:
        sample: {userId: u-0193a7c4, name: A display name, locale: en-GB, score: 1250.5, tags: [new, mobile]}
        count: 400M
      session: {size: 600B, ttl: 12h}
    spread:
      userId: {distinct: 3M, zipf: 0.6}
    pitr: true
    backups: {every: 7d, keep: 365d, cold_after: 30d}
    exports: [{every: 30d, type: full}, {every: 1d, type: incremental}]
    restores: {every: 90d}
    imports: {size: 20GB}
    stream: {lambda_triggers: 1, pollers: 2, poll_every: 1s}
    kinesis: true
    dax: {node: r5.large, nodes: 3}
    contributor_insights: throttled-keys

  articles:
    key: {partition: articleId}
    items:
      article: {attributes: {articleId: 12B, title: 70B, text: 5KB, embedding: 7KB}, count: 2M}
    indexes:
      similar: {type: vector, attribute: embedding, dimensions: 768}
    bulk_puts: {size: 4GB, every: 7d}

patterns:
  read-profile: {op: GetItem, item: profile, cache_hits: 90%, rate: 9000/s}
  read-profile-eu: {op: PartiQLSelect, items: {profile: 1}, region: eu-west-1, rate: 1500/s}
  edit-profile: {op: PartiQLUpdate, item: profile, rate: 40/s}
  sign-in: {op: TransactWriteItems, items: {session: 2}, replays: 1%, rate: 60/s}
  publish: {op: PutItem, item: article, rate: 2000/day}
  related: {op: SearchVectors, index: similar, searched: 60KB, rate: 30/s}
