// What the dialects share. A speaker's methods give events; one that a protocol cannot express is missing.
import assert from 'node:assert/strict';

export class Speaker {
  responses = 0;
  /** The name and the arguments so far of each call, by id. */
  calls = {};

  start(id = `m${this.responses + 1}`) {
    this.responses++;
    this.id = id;
    this.calls = {};
    return this.begin(id);
  }

  call(id, name) {
    this.calls[id] = { name, text: '' };
    return this.beginCall?.(id, name) ?? [];
  }

  args(id, delta) {
    this.calls[id].text += delta;
    return this.addArgs?.(id, delta) ?? [];
  }

  // Many protocols mark none of these.
  openText() {
    return [];
  }
  endText() {
    return [];
  }
  openReasoning() {
    return [];
  }
  endReasoning() {
    return [];
  }
  endCall() {
    return [];
  }
  step() {
    return [];
  }

  wholeText(text) {
    return [this.openText(), this.text(text), this.endText()];
  }

  wholeReasoning(text, signature) {
    return [this.openReasoning(), this.reasoning(text), this.endReasoning(signature)];
  }

  wholeCall(id, name, input = {}) {
    return [this.call(id, name), this.args(id, JSON.stringify(input)), this.endCall(id)];
  }

  /** Calls that need approval, and the end of the response. */
  propose(ids, name, input) {
    return [ids.map((id) => this.wholeCall(id, name, input)), this.ask(ids)];
  }
}

export const spelled = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Checks what every provider asks of a history, and gives it as lines. */
export function transcript(entries) {
  const open = new Set();
  for (const { kind, id, text } of entries) {
    if (kind === 'call') {
      assert.ok(!open.has(id), `${id} is called twice in one step`);
      open.add(id);
      JSON.parse(text);
    } else if (['result', 'approved', 'denied'].includes(kind)) {
      assert.ok(open.delete(id), `${id} has an outcome that is not right after its call`);
    } else {
      if (kind === 'user') assert.deepEqual([...open], [], 'a call has no outcome');
      if (kind !== 'reasoning') assert.ok(text, 'a message is empty');
    }
  }
  assert.deepEqual([...open], [], 'a call has no outcome');
  return entries.map(({ kind, id, text }) => `${kind}${id ? ` ${id}` : ''}${text ? `: ${text}` : ''}`);
}

/** Each line equals its string, or matches its pattern. */
export function assertLines(lines, expected) {
  const fitted = expected.map((line, index) => (line.test?.(lines[index]) ? lines[index] : line));
  assert.deepEqual(lines, fitted);
}
