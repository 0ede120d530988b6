// Servers in this process that share a store, behind a network that loses things. They can be frozen or killed.
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { memoryStore } from 'runglass/server';
import { latch } from '../../server/support/http.mjs';
import { agentKit } from '../agent.mjs';

export const LEASE_MS = 500;

/** Each call waits for `awake`: before it is made, and after. So does each notice of a change. */
function gated(methods, awake) {
  const later =
    (listener) =>
    (...news) =>
      void awake().then(() => listener(...news));
  const gate =
    (method) =>
    (...given) =>
      awake()
        .then(() => method(...given.map((each) => (typeof each === 'function' ? later(each) : each))))
        .finally(awake);
  return Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, gate(method)]));
}

export function cluster(t, dice, agent) {
  const shared = memoryStore();
  const logs = new Map();
  const logsOf = (kind, options) => logs.get(kind) ?? logs.set(kind, shared.open(kind, options)).get(kind);
  // A dead server sleeps until the test is over, and then finds its work taken and lets go of its timers.
  const doomsday = latch();
  t.after(() => doomsday.open());

  function start() {
    const server = { thawed: Promise.resolve(), life: new AbortController() };
    setMaxListeners(0, server.life.signal);
    const awake = () => server.thawed;
    const store = { open: (...kind) => gated(logsOf(...kind), awake), threads: gated(shared.threads, awake) };
    const kit = agentKit({ ...agent, store, limits: { leaseMs: LEASE_MS, followMs: 700 }, onError() {} });
    return Object.assign(server, { kit });
  }

  const servers = [start(), start(), start()];
  const network = { isStormy: false };
  return Object.assign(network, {
    async fetch(url, init) {
      if (network.isStormy && dice.chance(0.1)) throw new TypeError('The request was lost.');
      if (network.isStormy) await setTimeout(dice.between(0, 60));
      const { kit, life } = dice.pick(servers);
      const response = await new Promise((resolve, reject) => {
        life.signal.addEventListener('abort', () => reject(new TypeError('The server has died.')));
        kit.fetch(new Request(url, init)).then(resolve);
      });
      if (!network.isStormy || !dice.chance(0.1)) {
        return new Response(response.body.pipeThrough(new TransformStream(), { signal: life.signal }), response);
      }
      await response.body.cancel();
      throw new TypeError('The response was lost.');
    },
    freeze(index, ms) {
      servers[index].thawed = Promise.all([servers[index].thawed, setTimeout(ms)]);
    },
    kill(index) {
      const [dead] = servers.splice(index, 1, start());
      dead.thawed = doomsday;
      dead.life.abort();
    },
    calm() {
      network.isStormy = false;
      return Promise.all(servers.map(({ thawed }) => thawed));
    },
  });
}
