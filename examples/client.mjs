// A client of `edscript serve` in Node.js: `node client.mjs`, with edscript on the PATH.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const server = spawn("edscript", ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();

// Answers come in the order of the requests, one line each.
async function ask(request) {
  server.stdin.write(JSON.stringify(request) + "\n");
  return JSON.parse((await answers.next()).value);
}

for (const request of [
  { source: "damage str + weapon", bindings: { str: 6, weapon: 5 }, seed: 1 },
  { source: "character ork { armor = 3; wt = 9; uncon = 26; death = 34 }", context: "table 1" },
  { source: "deal 8 to ork", context: "table 1" },
  { source: "deal 8 to ork", context: "table 2" },
]) {
  const answer = await ask(request);
  if (!answer.ok) console.log(`${answer.error.kind} error: ${answer.error.message}`);
  for (const event of answer.events) console.log(event.text);
}
server.stdin.end();
