// A task tracker on ElectroDB, which makes up its own keys, attributes and placeholders.
const assert = require("node:assert/strict");
const { randomUUID } = require("node:crypto");
const { DynamoDBClient } = require("@aws-sdk/client-dynamodb");
const { Entity, Service } = require("electrodb");

const endpoint = process.env.AWS_ENDPOINT_URL_DYNAMODB;
assert(endpoint.startsWith("http://127.0.0.1:"));
const journey = (name) => fetch(`${endpoint}/ddbcap/journey/${name}`, { method: "POST" });

const text = { type: "string" };
const options = { client: new DynamoDBClient(), table: process.argv[2] };
const keys = (pk, sk, prefix = "") => ({
  pk: { field: `${prefix}pk`, composite: [pk] },
  sk: { field: `${prefix}sk`, composite: sk },
});
const entity = (name, attributes, indexes) =>
  new Entity({ model: { service: "tracker", entity: name, version: "1" }, attributes, indexes }, options);

const project = entity(
  "project",
  { projectId: text, charter: text },
  { byId: { collection: "overview", ...keys("projectId", []) } },
);
const task = entity(
  "task",
  { projectId: text, taskId: text, ownerId: text, details: text, votes: { type: "number" } },
  {
    byProject: { collection: "overview", ...keys("projectId", ["taskId"]) },
    byOwner: { index: "gsi1", ...keys("ownerId", ["taskId"], "gsi1") },
  },
);
const tracker = new Service({ project, task }, options);

async function main() {
  const [projectId, ownerId] = [randomUUID(), randomUUID()];
  const newTask = () => ({ projectId, taskId: randomUUID(), ownerId, details: "d".repeat(2000), votes: 1 });
  const first = newTask();
  const key = { projectId, taskId: first.taskId };

  await journey("start-project");
  await project.create({ projectId, charter: "c".repeat(5000) }).go();
  await journey("add-task");
  await task.create(first).go();
  await journey("add-task-again");
  await assert.rejects(task.create(first).go());
  await journey("import-tasks");
  await task.put(Array.from({ length: 5 }, newTask)).go();
  await journey("show-task");
  assert.deepEqual((await task.get(key).go({ attributes: ["votes"] })).data, { votes: 1 });
  await journey("vote");
  await task.patch(key).add({ votes: 1 }).go();
  await journey("popular-tasks");
  assert.equal((await task.query.byOwner({ ownerId }).where(({ votes }, { gt }) => gt(votes, 1)).go()).data.length, 1);
  await journey("all-tasks");
  assert.equal((await task.query.byProject({ projectId }).go({ limit: 4, pages: "all" })).data.length, 6);
  await journey("overview");
  assert.equal((await tracker.collections.overview({ projectId }).go()).data.task.length, 6);
  await journey("hand-over");
  await task.patch(key).set({ ownerId: randomUUID() }).go();
  await journey("remove-task");
  await task.remove(key).go();
}

main();
