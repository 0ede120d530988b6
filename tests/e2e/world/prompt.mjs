// Reads a prompt as the naive model does: which jobs were asked for, and what is said of each call.
const MAY_HAVE_HAPPENED = /outcome unknown|may have happened/i;
const JOB = /(send_email|create_ticket) (j\d+)/g;

function verdictOf(output) {
  if (output.value?.receipt) return 'ran';
  const words = JSON.stringify(output);
  if (/says that this call completed/.test(words)) return 'ran';
  return MAY_HAVE_HAPPENED.test(words) ? 'unknown' : 'no effect';
}

/**
 * A job is `inDoubt` if a warning after it says that unseen work may have happened.
 * Each call has its `results`, of which a valid prompt has exactly one.
 */
export function readPrompt(prompt) {
  const jobs = [];
  const calls = [];
  for (const { role, content } of prompt) {
    if (role === 'user') for (const call of calls) call.inThisTurn = false;
    for (const part of typeof content === 'string' ? [{ type: 'text', text: content }] : content) {
      if (part.type === 'tool-call') calls.push({ ...part, results: [], inThisTurn: true });
      if (part.type === 'tool-result') {
        const call = calls.findLast(({ toolCallId }) => toolCallId === part.toolCallId);
        const byUser = JSON.stringify(part.output).includes('The user checked');
        call?.results.push({ verdict: verdictOf(part.output), output: part.output, byUser });
      }
      if (part.type !== 'text') continue;
      if (MAY_HAVE_HAPPENED.test(part.text)) for (const job of jobs) job.inDoubt = true;
      if (role === 'user') for (const [, toolName, job] of part.text.matchAll(JOB)) jobs.push({ toolName, job });
    }
  }
  return { jobs, calls };
}
