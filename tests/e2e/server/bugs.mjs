// Bugs to plant in the kit. Each `plant` gives options that replace the route's own, so the product has no hook for
// them. `seed` is one at which the checks catch it, and `breach` is what they then say.
import { risks } from './tools.mjs';

const withLedgers = (store, change) => ({
  ...store,
  open(kind, options) {
    const logs = store.open(kind, options);
    return kind === 'ledgers' ? { ...logs, ...change(logs) } : logs;
  },
});

const skipsAdmission = ({ run }) => ({
  protocol(body) {
    Object.assign(body, { unchecked: body.messages, messages: body.messages.filter(({ role }) => role === 'user') });
    return 'ai-sdk';
  },
  run: (context) => run({ ...context, body: { messages: context.body.unchecked } }),
});

export const bugs = {
  'A tool that times out has simply failed': {
    seed: 267,
    breach: /as failed, but it took effect/,
    plant: ({ run }) => ({
      run: ({ guard, ...context }) =>
        run({ ...context, guard: (tools) => guard(tools, { ...risks, create_ticket: { risk: 'read' } }) }),
    }),
  },
  'An approval runs once in each thread that brings it': {
    seed: 15,
    breach: /took effect 2 times/,
    plant: ({ store }) => {
      const forgetHome = (record) =>
        JSON.stringify(JSON.parse(record), (key, value) => (key === 'home' ? undefined : value));
      return {
        store: withLedgers(store, (logs) => ({ append: (id, records) => logs.append(id, records.map(forgetHome)) })),
      };
    },
  },
  'A run goes on after a page that cannot cancel has hung up': {
    seed: 445,
    breach: /after its page had hung up/,
    plant: () => ({ onDisconnect: 'continue' }),
  },
  'The store rolls back, and does not say so': {
    seed: 212,
    breach: /as cancelled, but it took effect/,
    plant: ({ store }) => ({
      store: withLedgers(store, (logs) => ({
        read: async (...from) => ({ ...(await logs.read(...from)), losses: undefined }),
      })),
    }),
  },
  'A run whose provider fails has finished': {
    seed: 29,
    breach: /finished, but its provider failed/,
    plant: ({ onRunEnd }) => ({
      onRunEnd: (end) => onRunEnd({ ...end, outcome: end.outcome === 'failed' ? 'finished' : end.outcome }),
    }),
  },
  "A provider's refusal is not reported": {
    seed: 29,
    breach: /onError heard nothing/,
    plant: () => ({ onError() {} }),
  },
  'An approval runs with other arguments than were asked about': {
    seed: 78,
    breach: /^c\d+ began with arguments that the model never wrote/,
    plant: skipsAdmission,
  },
  'An approval that was never asked for runs': {
    seed: 23,
    breach: /^invented began with arguments that the model never wrote/,
    plant: skipsAdmission,
  },
};
