// A job takes effect twice only after the user has confirmed that.

/** What one device can answer for. A copy of its stored thread takes this along. */
export class Knowledge {
  /** The runs that it posted or showed. */
  runs = new Set();
  /** The runs that its user agreed to go past without knowing what they did. */
  confirmedRuns = new Set();

  copy() {
    const copy = new Knowledge();
    for (const [name, set] of Object.entries(this)) copy[name] = new Set(set);
    return copy;
  }
}

export function checkRepeat(call, truth, chronicle) {
  if (call.effects > 1) chronicle.breach('repeat', `${call.name} took effect ${call.effects} times`);
  for (const other of truth.calls.values()) {
    if (other === call || other.job !== call.job || other.effects === 0) continue;
    const [first, second] = other.run.order <= call.run.order ? [other, call] : [call, other];
    const { runs, confirmedRuns } = second.run.knowledge;
    // A page that starts from `messages` with no thread id begins a conversation of its own.
    const haveParted = !runs.has(first.run) && first.run.threadId !== second.run.threadId;
    // Only the ledger can tell a device of a run that it never saw.
    const isLost = !runs.has(first.run) && first.run.mayBeLost;
    if (first.confirmed || confirmedRuns.has(first.run)) chronicle.count('twice: the user confirmed it');
    else if (first.deniedByUser) chronicle.count('twice: the user said that the first never ran');
    else if (haveParted) chronicle.count('twice: it was asked for in two threads');
    else if (isLost) chronicle.count('twice: the store may have lost the first');
    else chronicle.breach('repeat', `${call.job} took effect by ${first.name} and by ${second.name}, unconfirmed`);
  }
}
