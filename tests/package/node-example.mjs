// Loaded before a Node example from the docs. It keeps the example off the network, and ends one that serves.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  const onListening = args.find((arg) => typeof arg === 'function');
  return listen.call(this, 0, '127.0.0.1', onListening).once('listening', () => setImmediate(process.exit));
};

globalThis.fetch = (url) => {
  console.error(`A Node example has no backend, but fetched ${url}`);
};

const { error } = console;
console.error = (...args) => {
  error(...args);
  process.exitCode = 1;
};
