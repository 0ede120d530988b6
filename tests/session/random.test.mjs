// Seeded conversations: a server that keeps a ledger, and a user and a network that interrupt it at any moment.
import assert from 'node:assert/strict';
import { openChat } from '../support/chat.mjs';
import { onEach } from '../support/dialects.mjs';
import { seeded } from '../support/wire.mjs';

const SEEDS = Number(process.env.SEEDS ?? 25);

class World {
  log = [];
  /** The calls that took effect. */
  ran = new Set();
  #approved = new Set();
  #answered;
  #script = [];
  #calls = 0;

  constructor(t, protocol, seed) {
    this.random = seeded(seed);
    const run = async (_, { toolCallId }) => {
      this.#run(toolCallId);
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

  #run(id) {
    assert.ok(!this.ran.has(id), `${id} ran twice`);
    this.ran.add(id);
  }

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
      if (/never ran|user declined/.test(line)) assert.ok(!this.ran.has(id), `${id} did run`);
      if (kind !== 'approved') continue;
      assert.ok(this.#approved.has(id), `${id} was not approved`);
      this.#run(id);
      script.push(say.result(id, 'ok'), say.step());
    }
    const nextId = () => `c${++this.#calls}`;
    if (say.reasoning && !this.random(3)) script.push(say.wholeReasoning('Hm.', 's'));
    if (say.result && !this.random(3)) {
      const id = nextId();
      this.#run(id);
      script.push(say.wholeCall(id, 'send_email'), say.result(id, 'ok'), say.step());
    }
    script.push(say.wholeText('Text.'));
    const ids = Array.from({ length: this.random(3) }, nextId);
    if (say.ask && say.result && ids.length > 0 && this.random(2)) script.push(say.propose(ids, 'send_email', {}));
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
    if (action === 'approve') this.#approved.add(id);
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
    for (const { id, status } of chat.tools) {
      if (status === 'cancelled' || status === 'rejected')
        assert.ok(!this.ran.has(id), `${id} ran, and shows as ${status}`);
    }
    if (chat.run.status.startsWith('awaiting')) assert.ok(chat.run.blocker, 'the run waits for nothing');
  }
}

onEach(
  'no order of events and actions makes the screen or a request untrue',
  ['pageCalls', 'sendsHistory'],
  async (t, protocol) => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const world = new World(t, protocol, seed);
      try {
        for (let step = 0; step < 40; step++) await world.step();
      } catch (cause) {
        assert.fail(`Seed ${seed}: ${cause.message}\n${world.log.slice(-25).join('\n')}`);
      }
      world.chat.session.dispose();
    }
  },
);
