// Loaded before a server from the docs. It serves on any free port and prints its address. Each of the server's waits
// prints "Waiting", and lasts until a line comes on standard input, so that a test can press Stop at a known point.
import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { Server } from 'node:net';
import timers from 'node:timers/promises';

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, ...rest) {
  this.once('listening', () => console.log(`http://127.0.0.1:${this.address().port}`));
  return listen.call(this, 0, ...rest);
};

process.stdin.resume();
timers.setTimeout = (_ms, _value, options) => {
  console.log('Waiting');
  return once(process.stdin, 'data', options);
};
syncBuiltinESMExports();
