// A job takes effect twice only after the user has confirmed that.

/** What one device can answer for. A copy of its stored thread takes this along. */
export class Knowledge {
  /** The runs that it posted or showed. */
  runs = new Set();
  /** The calls that its user agreed to go past. */
  confirmedCalls = new Set();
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
    const { runs, confirmedCalls, confirmedRuns } = second.run.knowledge;
    // Each device keeps its own history. Past the answer that they share, they are two conversations.
    const haveParted = !runs.has(first.run) && !truth.shareAnAnswer(first.run, second.run);
    if (confirmedCalls.has(first) || confirmedRuns.has(first.run)) chronicle.count('twice: the user confirmed it');
    else if (first.deniedByUser) chronicle.count('twice: the user said that the first never ran');
    else if (first.run !== second.run && haveParted) chronicle.count('twice: two devices each asked for it');
    else chronicle.breach('repeat', `${call.job} took effect by ${first.name} and by ${second.name}, unconfirmed`);
  }
}
