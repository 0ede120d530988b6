// Snapshots of each state, and the words that the reader must then see.
const input = { to: 'team@example.com', subject: 'Launch update' };
const text = (words, status = 'done') => ({ key: 10, type: 'text', text: words, status });
const call = (fields) => ({
  key: 11,
  type: 'tool',
  id: 'c',
  name: 'send_email',
  risk: 'irreversible',
  input,
  ...fields,
});

function snapshot(run, parts, { connection = 'idle', ...message } = {}) {
  const working = ['queued', 'waiting', 'streaming', 'running_tool', 'validating'].includes(run.status);
  const answer = { key: 2, id: 'a', role: 'assistant', status: working ? 'streaming' : 'done', parts, ...message };
  return {
    threadId: 't',
    run: { allowed: ['send'], working, ...run },
    connection: { status: connection },
    messages: parts ? [answer] : [],
    queue: [],
    diagnostics: [],
  };
}

const streaming = (connection) => snapshot({ status: 'streaming' }, [text('So far', 'streaming')], { connection });
const stopped = (stop, part = text('So far', 'interrupted')) =>
  snapshot({ status: 'interrupted', stop }, [part], { status: 'interrupted' });
const done = (part, message) => snapshot({ status: 'done' }, [part], message);
const asking = (approval, look) =>
  snapshot({ status: 'awaiting_approval' }, [call({ status: 'awaiting_approval', approval, look })]);
const error = { code: 'connection_lost', message: 'The stream ended early.', recoverable: true };
const failed = (fields, run) => snapshot({ status: 'error', error: { ...error, ...fields }, ...run });
const confirmation = { action: 'regenerate', messageId: 'a', tools: [{ id: 'c', name: 'send_email' }] };

export const states = [
  [snapshot({ status: 'waiting' }), 'Thinking…'],
  [snapshot({ status: 'queued' }), 'Waiting to start…'],
  [snapshot({ status: 'waiting', loading: { progress: 0.4 } }), 'Loading the model…'],
  [snapshot({ status: 'validating' }), 'Checking the result…'],
  [streaming('stale'), 'So far', 'No word from the server'],
  [streaming('gap'), 'Some updates have not arrived.'],
  [streaming('reconnecting'), 'Reconnecting…'],
  [stopped('requested'), 'So far', 'Stopping…'],
  [stopped('unconfirmed'), 'Interrupted', 'The server has not confirmed it.'],
  [snapshot({ status: 'interrupted', stop: 'confirmed' }), 'Interrupted'],
  [
    snapshot({ status: 'error', error, allowed: ['retry'] }, [text('So far')], { connection: 'lost', status: 'error' }),
    'So far',
    'Connection lost',
    'Retry',
  ],
  [done(text('The start'), { incomplete: true }), 'Part of this answer is missing.'],
  [
    done(text('The start'), { finishReason: 'length', usage: { inputTokens: 1200, outputTokens: 34, usd: 0.0021 } }),
    'length limit',
    '1,234 tokens · $0.0021',
  ],
  [done(text('Rated'), { feedback: { value: 'down', status: 'failed' } }), 'Feedback not sent'],
  [snapshot({ status: 'streaming' }, [call({ status: 'input_streaming' })]), 'Preparing'],
  [snapshot({ status: 'running_tool' }, [call({ status: 'running' })]), 'Running'],
  [stopped('confirmed', call({ status: 'cancelling' })), 'Cancelling'],
  [stopped('confirmed', call({ status: 'cancelled' })), 'Cancelled'],
  [
    stopped('confirmed', call({ status: 'cancelling', outcomeUnknown: true, look: 'unknown' })),
    'Outcome unknown',
    'It happened',
    'It did not happen',
  ],
  [stopped('confirmed', call({ status: 'completed', resolvedByUser: true })), 'Done', 'As you reported.'],
  [done(call({ status: 'failed', error: 'The mailbox is full.' })), 'Failed', 'The mailbox is full.'],
  [
    done(call({ status: 'rejected', approval: { decision: 'rejected', reason: 'Wrong team' } })),
    'Declined',
    'Wrong team',
  ],
  [
    done(call({ name: 'search_notes', input: { query: 'lease' }, status: 'completed', empty: true, look: 'empty' })),
    'No results',
    'Try a broader search',
  ],
  [
    done(call({ status: 'rejected', look: 'replaced', approval: { requestedInput: {} } })),
    'Replaced by your edit',
    'you review its new request',
  ],
  [failed({ code: 'network_error', message: 'The request failed: Failed to fetch' }), 'Check your connection.'],
  [failed({ code: 'step_limit', message: 'limits.automaticSteps' }), 'after many steps in a row'],
  [asking({ decision: 'approved' }, 'approved'), 'Approved', 'Not final until'],
  [asking({ decision: 'rejected' }, 'declining'), 'Declining', 'Not final until'],
  [done(text('The start'), { finishReason: 'content-filter' }), 'The provider withheld'],
  [failed({ code: 'cut_short' }), 'The answer was cut short'],
  [failed({ code: 'empty_answer' }), 'The assistant gave no answer'],
  [failed({ code: 'http_error', status: 401 }), 'You are signed out', 'Sign in again, then retry.'],
  [
    failed({ code: 'unsettled' }, { confirmation: { action: 'retry', messageId: 'a', tools: [], unsettled: true } }),
    'The last answer broke off',
    'Going on may repeat something.',
    'Go ahead',
  ],
  [asking({ scope: ['mail:send'] }), 'Needs approval', 'Covers mail:send', 'Cannot be undone', 'Launch update'],
  [
    snapshot({ status: 'awaiting_approval' }, [
      call({ status: 'awaiting_approval', input: { to: '\u202emoc.elpmaxe' } }),
    ]),
    '\\u202emoc',
  ],
  [asking({ expired: true }, 'expired'), 'Expired', 'This request has expired.'],
  [
    snapshot({ status: 'awaiting_input' }, [
      call({ name: 'ask', input: { question: 'Which day?' }, status: 'awaiting_input' }),
    ]),
    'Waiting for you',
    'Which day?',
    'Submit',
  ],
  [snapshot({ status: 'done', confirmation }, [call({ status: 'completed' })]), 'This may happen twice', 'Go ahead'],
];
