// Tabs choose their leader with Web Locks, which Node 20 lacks. This is the part of them that Runglass uses.
const queues = new Map();

function request(name, { signal }, hold) {
  const turn = (queues.get(name) ?? Promise.resolve()).then(() => {
    signal.throwIfAborted();
    return hold();
  });
  queues.set(
    name,
    turn.catch(() => {}),
  );
  return turn;
}

Object.defineProperty(globalThis, 'navigator', { value: { locks: { request } }, configurable: true });
