// A small order service. It knows nothing of ddbcap.
import { randomUUID } from "node:crypto";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DynamoDBDocument } from "@aws-sdk/lib-dynamodb";

const db = DynamoDBDocument.from(new DynamoDBClient());
const TableName = "orders";

export async function checkout(customerId, basket) {
  const order = { orderId: randomUUID(), customerId, placedAt: new Date().toISOString(), status: "new", basket };
  await db.put({ TableName, Item: order, ConditionExpression: "attribute_not_exists(orderId)" });
  return order;
}

export async function ship(orderId) {
  const { Attributes } = await db.update({
    TableName,
    Key: { orderId },
    UpdateExpression: "SET #status = :sent",
    ExpressionAttributeNames: { "#status": "status" },
    ExpressionAttributeValues: { ":sent": "sent" },
    ReturnValues: "ALL_NEW",
  });
  return Attributes;
}

export async function history(customerId) {
  const { Items } = await db.query({
    TableName,
    IndexName: "by-customer",
    KeyConditionExpression: "customerId = :customer",
    ExpressionAttributeValues: { ":customer": customerId },
    ScanIndexForward: false,
    Limit: 8,
  });
  return Items;
}
