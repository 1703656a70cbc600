import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { DynamoDB, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import { checkout, history, ship } from "./orders.js";

// The one addition for ddbcap: it names the calls that follow. An emulator by itself refuses it, harmlessly.
const journey = (name) => fetch(`${process.env.AWS_ENDPOINT_URL_DYNAMODB}/ddbcap/journey/${name}`, { method: "POST" });

const client = new DynamoDB();
const basket = Array.from({ length: 10 }, (_, line) => ({ sku: `sku-${line}`, note: "n".repeat(250) }));

before(async () => {
  await client.createTable({
    TableName: "orders",
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: ["orderId", "customerId", "placedAt"].map((name) => ({ AttributeName: name, AttributeType: "S" })),
    KeySchema: [{ AttributeName: "orderId", KeyType: "HASH" }],
    GlobalSecondaryIndexes: [
      {
        IndexName: "by-customer",
        KeySchema: [
          { AttributeName: "customerId", KeyType: "HASH" },
          { AttributeName: "placedAt", KeyType: "RANGE" },
        ],
        Projection: { ProjectionType: "ALL" },
      },
    ],
  });
  await waitUntilTableExists({ client, minDelay: 1, maxDelay: 1, maxWaitTime: 30 }, { TableName: "orders" });
});

after(() => client.deleteTable({ TableName: "orders" }));

test("a checkout makes a new order", async () => {
  await journey("checkout");
  assert.equal((await checkout(randomUUID(), basket)).status, "new");
});

test("shipping marks the order as sent", async () => {
  await journey("setup");
  const { orderId } = await checkout(randomUUID(), basket);
  await journey("ship");
  assert.equal((await ship(orderId)).status, "sent");
});

test("the history has the last eight orders", async () => {
  await journey("setup");
  const customerId = randomUUID();
  for (let order = 0; order < 10; order++) await checkout(customerId, basket);
  await journey("history");
  assert.equal((await history(customerId)).length, 8);
});
