// The model is told one true outcome for each call.
export function checkPrompt(calls, { truth, chronicle }) {
  chronicle.count('checked: prompts');
  for (const { toolCallId, input, results } of calls) {
    const call = truth.findCall(toolCallId, input);
    if (!call || results.length !== 1) {
      chronicle.breach('invalid prompt', `${call?.name ?? 'a call that was never made'} has ${results.length} results`);
      continue;
    }
    const [{ verdict, output, byUser }] = results;
    const claim = `the model was told of ${call.name}: ${JSON.stringify(output.value ?? output)}`;
    const source = truth.sourceOf(call, output.value);
    if (source !== call) chronicle.count("prompt: has a twin's result");
    if (verdict === 'ran') truth.claimRan(source, claim);
    if (verdict === 'no effect' && !(byUser && call.deniedByUser)) truth.claimNoEffect(call, claim);
    if ((output.value?.receipt ?? source.name) !== source.name)
      chronicle.breach('false claim', `${claim}, another's result`);
  }
}
