// What own-process.mjs runs: the route with the kit's default store, which is a folder in the working directory.
import { serveRoute } from './route.mjs';

const waiting = new Map();
let asked = 0;

const ask = (question, details) =>
  new Promise((resolve) => {
    waiting.set(++asked, resolve);
    process.send({ id: asked, question, details });
  });

process.on('message', ({ id, value }) => waiting.get(id)(value));
process.on('disconnect', () => process.exit());

const server = await serveRoute({ settings: JSON.parse(process.argv[2]), ask });
process.send({ question: 'listening', details: server.address().port });
