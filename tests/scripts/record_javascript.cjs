// Makes the calls in a JSON file with the JavaScript SDK, and prints what each gave. The endpoint's path names their
// journeys.
//
// Usage: node record_javascript.cjs CALLS
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const sdk = require("@aws-sdk/client-dynamodb");

const endpoint = process.env.AWS_ENDPOINT_URL_DYNAMODB;
assert(endpoint.startsWith("http://127.0.0.1:"));
const clients = new Map();
const newClient = (url) => new sdk.DynamoDBClient({ endpoint: url });

async function make({ journey, op, input, pages }) {
  const client = clients.getOrInsertComputed(`${endpoint}/${journey}`, newClient);
  try {
    const replies = pages
      ? await Array.fromAsync(sdk[`paginate${op}`]({ client }, input))
      : [await client.send(new sdk[`${op}Command`](input))];
    return { error: "", consumed: replies.map((reply) => reply.ConsumedCapacity ?? null) };
  } catch (error) {
    return { error: error.name, consumed: [] };
  }
}

async function main() {
  const withBytes = (key, value) => (key === "B" ? Uint8Array.fromBase64(value) : value);
  const results = [];
  for (const call of JSON.parse(readFileSync(process.argv[2], "utf8"), withBytes)) results.push(await make(call));
  console.log(JSON.stringify(results));
}

main();
