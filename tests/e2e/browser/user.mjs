// The user, who presses only what the page offers and never lies.
import { hasEnded, partsOf } from '../../support/snapshot.mjs';

export class User {
  #jobs = 0;
  #world;
  #dice;

  constructor(world, dice) {
    this.#world = world;
    this.#dice = dice;
  }

  /** The weight of each action that the page offers now. */
  choices({ session }) {
    const snapshot = session.getSnapshot();
    const { allowed, working, confirmation } = snapshot.run;
    const offers = (action) => allowed.includes(action);
    return {
      ask: working ? 0.3 : 1,
      goOn: hasEnded(snapshot) ? 3 : 1,
      interrupt: working && 1,
      stop: offers('stop') && (working ? 6 : 2),
      retry: offers('retry') && 10,
      regenerate: offers('regenerate') && 1.5,
      edit: offers('edit') && 0.7,
      approve: offers('approve') && undecided(snapshot).length > 0 && 10,
      reject: offers('reject') && undecided(snapshot).length > 0 && 2,
      confirm: confirmation && 4,
      dismiss: confirmation && 2,
      checkOutcome: offers('resolveOutcome') && unknown(snapshot).length > 0 && 3,
      sendQueued: snapshot.queue.some(({ held }) => held) && 2,
    };
  }

  act(action, page) {
    const { chronicle } = this.#world;
    const note = (details = '') => chronicle.note('USER', `on ${page.name}: ${action} ${details}`);
    chronicle.count(`user: ${action}`);
    this.#actions[action]({ ...page, snapshot: page.session.getSnapshot(), note });
  }

  #callOf(card) {
    return this.#world.truth.findCall(card.id, card.input) ?? {};
  }

  /** A confirmation may name a call on another branch. All that is known of that one is its tool and its id. */
  #callsNamed({ id, name }, snapshot) {
    const { truth } = this.#world;
    const card = partsOf(snapshot, 'tool').find((card) => card.id === id);
    if (card) return [truth.sourceOf(this.#callOf(card), card.output)];
    // Where an id was taken, the kit shows another device's call under a random one.
    const isRenamed = /^[\da-f]{32}/.test(id);
    const hasId = ({ toolCallId }) => isRenamed || id.match(/^[a-z]+\d+/)?.[0] === toolCallId;
    return [...truth.calls.values()].filter((call) => call.toolName === name && hasId(call));
  }

  #actions = {
    ask: ({ session, note }) => {
      const job = () => `${this.#dice.pick(this.#world.settings.tools)} j${++this.#jobs}`;
      const text = Array.from({ length: this.#dice.pick([1, 1, 2]) }, job).join(' and ');
      note(text);
      session.send(text);
    },
    goOn: ({ session, note }) => {
      note();
      session.send('Go on');
    },
    interrupt: ({ session, note }) => {
      note();
      session.send('Hurry up', { whenWorking: 'interrupt' });
    },
    ...Object.fromEntries(
      ['stop', 'retry', 'regenerate', 'dismiss'].map((type) => [
        type,
        ({ session, note }) => {
          note();
          session[type]();
        },
      ]),
    ),
    edit: ({ session, snapshot, note }) => {
      const { id, parts } = this.#dice.pick(snapshot.messages.filter(({ role }) => role === 'user'));
      note(`"${parts[0].text}"`);
      session.edit(id, `${parts[0].text}, please`);
    },
    approve: ({ session, snapshot, note }) => {
      const card = this.#dice.pick(undecided(snapshot));
      this.#callOf(card).approved = true;
      note(this.#callOf(card).name);
      session.approve(card.id);
    },
    reject: ({ session, snapshot, note }) => {
      const card = this.#dice.pick(undecided(snapshot));
      note(this.#callOf(card).name);
      session.reject(card.id);
    },
    confirm: ({ session, snapshot, device: { knowledge }, note }) => {
      const { tools, unsettled } = snapshot.run.confirmation;
      const named = tools.flatMap((tool) => this.#callsNamed(tool, snapshot));
      for (const call of named) call.confirmed = true;
      if (unsettled) for (const run of knowledge.runs) knowledge.confirmedRuns.add(run);
      if (unsettled) this.#world.chronicle.count('user: confirm, past an unsettled run');
      note(`past ${[...named.map(({ name }) => name), ...(unsettled ? ['unseen work'] : [])]}`);
      session.confirm();
    },
    checkOutcome: ({ session, snapshot, note }) => {
      const card = this.#dice.pick(unknown(snapshot));
      const call = this.#callOf(card);
      // The call may still take effect. The mistake is then the user's, and the page only quotes it.
      if (!call.effects) call.deniedByUser = true;
      const status = call.effects ? 'completed' : 'cancelled';
      note(`${call.name}, and finds it ${status}`);
      session.resolveOutcome(card.id, status);
    },
    sendQueued: ({ session, snapshot, note }) => {
      note();
      session.sendQueued(snapshot.queue.find(({ held }) => held).id);
    },
  };
}

const undecided = (snapshot) =>
  partsOf(snapshot, 'tool').filter(({ status, approval }) => status === 'awaiting_approval' && !approval?.decision);

const unknown = (snapshot) =>
  partsOf(snapshot, 'tool').filter(({ status, outcomeUnknown }) => status === 'cancelling' && outcomeUnknown);
