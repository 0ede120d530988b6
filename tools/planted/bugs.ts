// Bugs to plant in the core, each a change to one line. The number is that of the rule which it breaks.

export interface Bug {
  name: string;
  /** Under core/. */
  file: string;
  /** Stands in the file exactly once. */
  right: string;
  wrong: string;
}

const bug = (name: string, file: string, right: string, wrong: string): Bug => ({ name, file, right, wrong });

export const bugs: Bug[] = [
  bug('1. A run ends with its calls open', 'thread/ending.cpp', 'if (part->call) cut_call(state, *part);', ''),
  bug('1. A call that comes after Stop stays open', 'thread/reduce.cpp', 'cut_call(state, *part);', '(void)part;'),
  bug(
    '2. Arguments that were arriving count as never run',
    'thread/calls.cpp',
    'waits_for_user(call.status) || unstarted_on_page',
    'call.status != ToolStatus::running || unstarted_on_page',
  ),
  bug(
    '2. A page tool that never started is in doubt',
    'thread/calls.cpp',
    ' || unstarted_on_page) {',
    ' || (unstarted_on_page && call.ready)) {',
  ),
  bug(
    '3. No answer counts as cancelled',
    'thread/inquiry.cpp',
    'call.abandoned = call.risk == Risk::read;',
    'call.abandoned = true;',
  ),
  bug(
    '3. A look-up that says `running` is not repeated',
    'thread/inquiry.cpp',
    'if (!operation.is("status", "running")) return',
    'return',
  ),
  bug('3. The first repeat of a look-up is late', 'thread/inquiry.cpp', 'first_poll = 200', 'first_poll = 2000'),
  bug(
    "3. A page tool's abort counts as its return",
    'thread/page_tools.cpp',
    '} else if (threw) {',
    '} else if (false) {',
  ),
  bug('3. A page tool is looked up on the server', 'thread/inquiry.cpp', ' && !part->call->on_page) {', ') {'),
  bug(
    '4. Text goes on after Stop',
    'thread/text_events.cpp',
    'if (is_frozen(state)) return utf8::join(part.held, text);',
    '',
  ),
  bug('4. Stop sends no cancel request', 'thread/ending.cpp', 'cancel_if_live(state, true);', ''),
  bug(
    '4. Any cancel reply confirms the stop',
    'thread/ending.cpp',
    'if (reply["stopped"].is_true()) confirm_stop',
    'confirm_stop',
  ),
  bug(
    '4. An operation that the page never saw gets no card',
    'thread/inquiry.cpp',
    'if (namesakes < cards.size())',
    'if (namesakes != cards.size())',
  ),
  bug(
    '5. An unknown outcome is sent as "never ran"',
    'wire/outgoing.cpp',
    'in_words(Kind::unknown, unknown_words)',
    'in_words(Kind::never_ran, never_ran_words)',
  ),
  bug('5. Cut-off text is not marked', 'wire/outgoing.cpp', 'part.cut_off ? interrupted_mark : ""', '""'),
  bug(
    '5. Half a call that never ran is sent',
    'wire/outgoing.cpp',
    'part.call->status != ToolStatus::cancelled',
    'true',
  ),
  bug(
    '5. Half a call that may have run is left out',
    'wire/outgoing.cpp',
    'part.call->status != ToolStatus::cancelled',
    'false',
  ),
  bug(
    '5. Reasoning with no signature is sent',
    'wire/outgoing.cpp',
    'return !part.cut_off && !part.open;',
    'return true;',
  ),
  bug(
    '6. An approval is posted again',
    'thread/approvals.cpp',
    'if (approval.decision == Decision::approved) withdraw_approval(approval);',
    '',
  ),
  bug(
    '6. Retry is allowed while an outcome is unknown',
    'thread/actions.cpp',
    'return outcomes_known && (run.status',
    'return (run.status',
  ),
  bug(
    '6. An edit passes an effect without asking',
    'thread/sending.cpp',
    '!confirmed && effects.size() > 0',
    '!confirmed && !edits && effects.size() > 0',
  ),
  bug(
    '7. A cut stream counts as finished',
    'wire/connection_recovery.cpp',
    'fail_run(state_, {"connection_lost", "The connection was lost before the answer was complete."});',
    'finish_run(state_);',
  ),
  bug('7. A lost connection is final', 'wire/connection_recovery.cpp', 'was complete."}', 'was complete.", false}'),
  bug(
    '8. A repeated event counts twice',
    'wire/stream_reader.cpp',
    'if (seen == data) return true;',
    'if (seen == data) return false;',
  ),
  bug('8. A replay counts twice', 'wire/stream_reader.cpp', 'filter_.rewind();', '(void)0;'),
  bug(
    '8. An early event is read at once',
    'wire/native/ordering.cpp',
    'return sequence == 0;',
    'return sequence == 0 || sequence > next_;',
  ),
  bug(
    '8. A gap does not show',
    'thread/run_events.cpp',
    'state.gap = event.open;',
    'state.gap = state.gap && event.open;',
  ),
  bug(
    '8. Silence does not show',
    'wire/connection.cpp',
    'stale_ ? ConnectionStatus::stale : ConnectionStatus::live',
    'ConnectionStatus::live',
  ),
  bug('8. A malformed event leaves no mark', 'thread/run_events.cpp', 'revised_answer(state).incomplete = true;', ''),
  bug('9. Feedback that failed stays', 'thread/feedback.cpp', 'reply["error"].present() ? "failed" : "sent"', '"sent"'),
  bug(
    '9. An undo shows before it is done',
    'thread/page_tools.cpp',
    'set_undo(state, *part, Undo::running);',
    'set_undo(state, *part, Undo::done);',
  ),
  bug(
    '9. An approved call shows as completed',
    'thread/approvals.cpp',
    'if (call.card_only && call.status',
    'if (call.status',
  ),
  bug(
    'Rest: a stop waits for a reply for ever',
    'thread/ending.cpp',
    'if (run.stop == StopStatus::requested) run.stop = StopStatus::unconfirmed;',
    '',
  ),
];
