// usage: record_load.js serve | record_load.js CALLS
// Either an emulator that answers at once, which prints its port, or an application that makes so many calls in
// turn and prints the seconds that they took. Both use bare sockets, so that their own time hides little.
const net = require("node:net");

const item = (id) => ({
  pk: { S: `customer#${id}` },
  status: { S: "open" },
  ...Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`field${n}`, { S: "v".repeat(90) }])),
});
const hash = (name) => [{ AttributeName: name, KeyType: "HASH" }];
const index = { IndexName: "by-status", KeySchema: hash("status"), Projection: { ProjectionType: "ALL" } };
const replies = {
  DescribeTable: { Table: { TableName: "orders", KeySchema: hash("pk"), GlobalSecondaryIndexes: [index] } },
  GetItem: { Item: item(0) },
  Query: { Items: Array.from({ length: 10 }, (_, n) => item(n)), Count: 10 },
  PutItem: {},
  UpdateItem: {},
};

function onMessage(socket, take) {
  let text = "";
  socket.setNoDelay(true).setEncoding("latin1");
  socket.on("data", (more) => {
    text += more;
    const head = text.indexOf("\r\n\r\n");
    if (head < 0 || text.length < head + 4 + Number(/content-length: (\d+)/i.exec(text)[1])) return;
    const message = text;
    text = "";
    take(message);
  });
}

const withBody = (head, body) => `${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

function serve() {
  const texts = Object.entries(replies).map(([name, reply]) => [name, withBody("HTTP/1.1 200 OK", JSON.stringify(reply))]);
  const byOperation = Object.fromEntries(texts);
  const server = net.createServer((socket) => {
    onMessage(socket, (request) => socket.write(byOperation[/20120810\.(\w+)/.exec(request)[1]]));
  });
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
}

// Every call has its own key and invocation id, and every four calls are a run of their own.
function request(number) {
  const Key = { pk: { S: `customer#${number}` } };
  const ExpressionAttributeValues = { ":v": Key.pk };
  const [operation, body] = [
    ["GetItem", { Key }],
    ["PutItem", { Item: item(number) }],
    ["UpdateItem", { Key, UpdateExpression: "SET field0 = :v", ExpressionAttributeValues }],
    ["Query", { KeyConditionExpression: "pk = :v", ExpressionAttributeValues }],
  ][number % 4];
  const run = number >> 2;
  const head = [
    "POST / HTTP/1.1",
    `X-Amz-Target: DynamoDB_20120810.${operation}`,
    `X-Ddbcap-Journey: journey-${run % 20}/${run}`,
    `amz-sdk-invocation-id: ${number}`,
  ];
  return withBody(head.join("\r\n"), JSON.stringify({ TableName: "orders", ...body }));
}

function call(calls) {
  const socket = net.connect(new URL(process.env.AWS_ENDPOINT_URL_DYNAMODB).port, "127.0.0.1");
  const start = performance.now();
  let made = 0;
  onMessage(socket, () => {
    if (made < calls) return socket.write(request(made++));
    console.log((performance.now() - start) / 1000);
    socket.end();
  });
  socket.write(request(made++));
}

process.argv[2] === "serve" ? serve() : call(Number(process.argv[2]));
