// The app's hooks hear how a run really ended.
export function checkRunEnd({ runId, outcome }, { truth, chronicle }) {
  const run = truth.runs.get(runId);
  chronicle.note('server', `says that ${run.name} has ${outcome}`);
  chronicle.count('checked: ends of runs');
  if (outcome === 'finished' && run.providerFailed) {
    chronicle.breach('false end', `onRunEnd says that ${run.name} finished, but its provider failed`);
  }
  // A run that got further may be ended for a missed call, which is no error of the app's.
  if (outcome === 'failed' && run.refusedAtOnce && !run.errorHeard) {
    chronicle.breach('silent error', `onError heard nothing of ${run.name}, which its provider refused`);
  }
}
