// The yardstick for `ddbcap size`: JSON.parse on each line of a file, and nothing more.
const fs = require("node:fs");

const file = fs.openSync(process.argv[2]);
const block = Buffer.alloc(1 << 20);
let kept = 0;
for (let got; (got = fs.readSync(file, block, kept, block.length - kept)) > 0; ) {
  const end = block.lastIndexOf("\n", kept + got - 1) + 1;
  for (const line of block.toString("utf8", 0, end).split("\n")) if (line) JSON.parse(line);
  kept = block.copy(block, 0, end, kept + got);
}
