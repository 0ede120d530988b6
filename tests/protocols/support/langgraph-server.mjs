// The real LangGraph dev server on loopback. It tells its parent where it listens.
import { fileURLToPath } from 'node:url';
import { startServer } from '@langchain/langgraph-api/server';

const graph = fileURLToPath(new URL('graph.mjs', import.meta.url));
const { host } = await startServer({
  port: 0,
  host: '127.0.0.1',
  nWorkers: 8,
  cwd: process.cwd(),
  graphs: { agent: `${graph}:graph`, routed: `${graph}:routed` },
});
process.send(`http://${host}`);
process.on('disconnect', () => process.exit());
