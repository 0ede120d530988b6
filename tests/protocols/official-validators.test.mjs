// The official packages must accept every request of seeded conversations, which a user and a network interrupt at any
// moment. Whether the requests are also true is for the simulation in tests/core.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openChat } from '../support/chat.mjs';
import { seeded } from '../support/wire.mjs';

const SEEDS = Number(process.env.SEEDS ?? 25);

class World {
  log = [];
  /** The calls that took effect. */
  ran = new Set();
  #answered;
  #script = [];
  #calls = 0;

  constructor(t, protocol, seed) {
    this.random = seeded(seed);
    const run = async (_, { toolCallId }) => {
      this.ran.add(toolCallId);
      await new Promise((resolve) => setTimeout(resolve, this.random(3) * 200));
      return 'ok';
    };
    this.chat = openChat(t, protocol, {
      tools: { save: { risk: 'reversible', run }, erase: { run }, pick: { description: 'Asks the user' } },
      cancel: this.random(2) ? async () => ({ stopped: true }) : undefined,
      lookup: this.random(2) ? async ({ toolCallId }) => this.#operation(toolCallId) : undefined,
    });
  }

  pick = (list) => list[this.random(list.length)];
  #operation = (toolCallId) => ({
    toolCallId,
    status: this.ran.has(toolCallId) ? 'completed' : 'cancelled',
    output: 'ok',
  });

  /** Checks a new request, and plans its response. Any tool in it runs at once, ahead of the screen. */
  async answerRequest() {
    const { chat } = this;
    const { say } = chat;
    if (chat.request === this.#answered) return;
    this.#answered = chat.request;
    const lines = await chat.history();
    this.log.push(JSON.stringify(lines));
    const script = [say.start()];
    for (const line of lines) {
      const [, kind, id] = line.match(/^(\w+) ?(\w*)/);
      if (kind !== 'approved') continue;
      this.ran.add(id);
      script.push(say.result(id, 'ok'), say.step());
    }
    const nextId = () => `c${++this.#calls}`;
    if (!this.random(3)) script.push(say.wholeReasoning('Hm.', 's'));
    if (!this.random(3)) {
      const id = nextId();
      this.ran.add(id);
      script.push(say.wholeCall(id, 'send_email'), say.result(id, 'ok'), say.step());
    }
    script.push(say.wholeText('Text.'));
    const ids = Array.from({ length: this.random(3) }, nextId);
    if (ids.length > 0 && this.random(2))
      script.push(
        ids.map((id) => say.wholeCall(id, 'send_email')),
        say.ask(ids),
      );
    else
      script.push(
        ids.map((id) => say.wholeCall(id, this.pick(['save', 'erase', 'pick']))),
        say.finish(),
      );
    this.#script = script.flat(Infinity);
  }

  async #serve() {
    const { chat } = this;
    const request = this.#answered;
    for (let count = 1 + this.random(12); count > 0 && request && request === chat.request; count--) {
      const event = this.#script.shift();
      this.log.push(JSON.stringify(event));
      await (event ? chat.play(event) : chat.reply());
      if (!event) return;
    }
  }

  #act() {
    const { chat, pick } = this;
    const action = pick([...chat.run.allowed, 'sendQueued']);
    const about = {
      approve: 'awaiting_approval',
      reject: 'awaiting_approval',
      respond: 'awaiting_input',
      resolveOutcome: 'cancelling',
    };
    const id = pick(chat.tools.filter(({ status }) => status === about[action]))?.id;
    const message = pick(chat.snapshot.messages);
    const args = {
      send: ['Go', { whenWorking: pick(['queue', 'interrupt']) }],
      sendQueued: [chat.snapshot.queue[0]?.id],
      edit: [message?.id, 'Edited'],
      regenerate: [message?.id],
      switchBranch: [pick(message?.branches ?? [])],
      respond: [id, 'Monday'],
      resolveOutcome: [id, this.#operation(id).status],
    }[action] ?? [id];
    this.log.push(`${action} ${args}`);
    return chat.act(action, ...args);
  }

  async step() {
    const { chat } = this;
    const dice = this.random(20);
    if (dice < 10) await this.#serve();
    else if (dice < 17) await this.#act();
    else if (dice < 19) await chat.wait(this.pick([100, 600]));
    else if (chat.request)
      await (this.log.push('fault') && this.random(2) ? chat.cut() : chat.reply(chat.say.fail('Broken')));
    await this.answerRequest();
  }
}

for (const protocol of ['ai-sdk', 'ag-ui']) {
  test(`no order of events and actions makes a request that is not valid (${protocol})`, async (t) => {
    let requests = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const world = new World(t, protocol, seed);
      try {
        for (let step = 0; step < 40; step++) await world.step();
      } catch (cause) {
        assert.fail(`Seed ${seed}: ${cause.message}\n${world.log.slice(-25).join('\n')}`);
      }
      requests += world.chat.requests.length;
      world.chat.session.dispose();
    }
    assert.ok(requests > 2 * SEEDS, `only ${requests} requests were made`);
  });
}
