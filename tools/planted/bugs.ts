// Bugs to plant in the core, each a small change to one .cpp file. The number is that of the rule which it breaks.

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
    ' || unstarted_on_page',
    ' || (unstarted_on_page && call.ready)',
  ),
  bug(
    '2. LangGraph: a call of unknown outcome is taken for a new one',
    'thread/history.cpp',
    'told == ToolStatus::cancelling || ',
    '',
  ),
  bug(
    '3. No answer counts as cancelled',
    'thread/inquiry.cpp',
    'only_reads = call.risk == Risk::read &&',
    'only_reads =',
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
  bug(
    '3. A page tool is looked up on the server',
    'thread/inquiry.cpp',
    'note_no_answer(state, *part);',
    'part->call->on_page() && state.config.can_look_up ? ask(state, *part) : note_no_answer(state, *part);',
  ),
  bug(
    '4. Text goes on after Stop',
    'thread/text_events.cpp',
    'if (is_frozen(state)) return utf8::join(part.held, text);',
    '',
  ),
  bug('4. Stop sends no cancel request', 'thread/ending.cpp', '\n  cancel_if_live(state);', ''),
  bug(
    '4. LangGraph: Stop does not cancel the run',
    'connection/connection.cpp',
    'protocol_.cancel_request().has_value()',
    'false',
  ),
  bug(
    '4. Any cancel reply confirms the stop',
    'thread/ending.cpp',
    'account["stopped"].is_true() && !may_have_missed',
    '!may_have_missed',
  ),
  bug(
    '4. A stop is confirmed while the run before it goes on',
    'thread/ending.cpp',
    'never_went && owes_account(state)',
    'never_went && false',
  ),
  bug(
    '4. An operation that the page never saw gets no card',
    'thread/inquiry.cpp',
    'if (namesakes < cards.size())',
    'if (namesakes != cards.size())',
  ),
  bug(
    '5. An unknown outcome is sent as "never ran"',
    'thread/model_words.cpp',
    'in_words(Kind::unknown, unknown_words)',
    'in_words(Kind::never_ran, never_ran_words)',
  ),
  bug('5. Cut-off text is not marked', 'thread/model_words.cpp', 'part.cut_off ? interrupted_mark : ""', '""'),
  bug('5. Half a call that never ran is sent', 'wire/outgoing.cpp', 'is_sent(*part.call)', '!part.call->card_only()'),
  bug(
    '5. Half a call that may have run is left out',
    'wire/outgoing.cpp',
    'is_sent(*part.call)',
    '(is_sent(*part.call) && has_whole_input(*part.call))',
  ),
  bug(
    '5. Reasoning with no signature is sent',
    'wire/outgoing.cpp',
    'return !part.cut_off && !part.open;',
    'return true;',
  ),
  bug(
    '5. LangGraph: the thread is not read after a cut',
    'wire/langgraph/encode.cpp',
    '!follows_cut || asked_',
    'follows_cut || !follows_cut',
  ),
  bug(
    '5. LangGraph: the other branch stays in the thread',
    'wire/langgraph/encode.cpp',
    'add_removal(changes, message["id"]);',
    '',
  ),
  bug(
    '5. LangGraph: a thread that could not be read is changed',
    'connection/connection.cpp',
    'thread_failures_max = 3',
    'thread_failures_max = 1',
  ),
  bug(
    '6. A page tool runs with no approval',
    'thread/page_tools.cpp',
    'needs_approval(call.risk,',
    'needs_approval(Risk::read,',
  ),
  bug(
    '6. A rejection is posted as an approval',
    'wire/native/messages.cpp',
    'approved ? "approved" : "denied"',
    'approved ? "approved" : "approved"',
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
    '(outcomes_known || only_lacks_credentials(state))',
    'true',
  ),
  bug(
    '6. An edit passes an effect without asking',
    'thread/sending.cpp',
    'if (!may_go_back(state, *prompt, {action, action.message_id}, confirmed)) return nullptr;',
    '(void)confirmed;',
  ),
  bug(
    '6. A stale confirmation covers calls that came after it',
    'thread/confirmation.cpp',
    'std::ranges::all_of(question.calls, was_shown)',
    '(confirmed.calls.size() > 0 || std::ranges::all_of(question.calls, was_shown))',
  ),
  bug('6. A stale confirmation stays in another tab', 'store/load.cpp', 'state.confirmation.reset();', ''),
  bug(
    '7. A cut stream counts as finished',
    'connection/recovery.cpp',
    'fail_run(state_, {"connection_lost", "The connection was lost before the answer was complete."});',
    'finish_run(state_);',
  ),
  bug(
    '7. A cut-short answer ends as done',
    'thread/run_events.cpp',
    'leaves_calls || event.ending == RunFinished::Ending::cut_short',
    'leaves_calls',
  ),
  bug(
    '7. An empty answer ends as done',
    'thread/run_events.cpp',
    'says_nothing(answer(state))',
    'says_nothing(answer(state)) && false',
  ),
  bug(
    '7. LangGraph: a run that succeeded is taken to have arrived whole',
    'wire/langgraph/decode.cpp',
    'sends_values_ || passing_.size() == 0',
    'false',
  ),
  bug(
    '8. A repeated event counts twice',
    'connection/stream_reader.cpp',
    'if (seen == data) return true;',
    'if (seen == data) return false;',
  ),
  bug('8. A replay counts twice', 'connection/stream_reader.cpp', 'filter_.rewind();', '(void)0;'),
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
    'connection/connection.cpp',
    'stale_ ? ConnectionStatus::stale : ConnectionStatus::live',
    'ConnectionStatus::live',
  ),
  bug('8. A malformed event leaves no mark', 'thread/run_events.cpp', 'revised_answer(state).incomplete = true;', ''),
  bug('9. Feedback that failed stays', 'thread/feedback.cpp', 'reply.error ? "failed" : "sent"', '"sent"'),
  bug(
    '9. An undo shows before it is done',
    'thread/page_tools.cpp',
    'set_undo(state, *part, Undo::running);',
    'set_undo(state, *part, Undo::done);',
  ),
  bug(
    '9. An approved call shows as completed',
    'thread/approvals.cpp',
    'if (call.card_only() && call.status',
    'if (call.status',
  ),
  bug(
    '9. A call shows as running while it is held for the store',
    'thread/calls.cpp',
    'if (!state.saves_first) return',
    'return',
  ),
  bug(
    '10. A retry goes with no settling',
    'thread/unsettled.cpp',
    'config.accounts_for_runs ? Standing::owed',
    'config.accounts_for_runs ? Standing::harmless',
  ),
  bug(
    '10. A cancel that failed is forgotten',
    'thread/unsettled.cpp',
    'if (reply.error) {',
    'if (reply.error) { run.standing = Standing::harmless;',
  ),
  bug('10. A 5xx from a proxy counts as a refusal', 'connection/recovery.cpp', 'is_refusal(http_status_)', 'true'),
  bug('10. The debt is not stored', 'store/save.cpp', 'run.standing == UnsettledRun::Standing::harmless', 'true'),
  bug('10. The model gets no note', 'thread/unsettled.cpp', '    tell_model(state, run);', '    (void)tell_model;'),
  bug(
    '10. With no kit, the user is never asked',
    'thread/unsettled.cpp',
    'nobody_can_say && runs_effects_unasked(state)',
    'nobody_can_say && false',
  ),
  bug(
    '10. LangGraph: a regeneration drops a call that the page never saw',
    'thread/history.cpp',
    '!is_left_behind(state, *local)',
    '!is_left_behind(state, *local) || true',
  ),
  bug(
    '11. A status is read from wording',
    'wire/incoming.cpp',
    'if (flag == ResultFlag::error) {',
    'if (status_in_words(content.string())) return sink.emit(ToolResult{id, ToolStatus::rejected});\nif (flag == ResultFlag::error) {',
  ),
  bug(
    '12. A stale page says that a call never ran',
    'thread/calls.cpp',
    'return state.config.has_ledger &&',
    'return state.importing &&',
  ),
  bug(
    '12. A server that never saw the run confirms its stop',
    'thread/ending.cpp',
    ' && !may_have_missed(*cancelled, account)',
    '',
  ),
  bug('12. A server that never saw the run settles it', 'thread/unsettled.cpp', ' && !missed && ', ' && '),
  bug(
    '13. A call that the provider took back runs',
    'thread/tool_events.cpp',
    'part == nullptr || !is_open(part->call->status)',
    'true',
  ),
  bug(
    '13. A call of an answer that was cut short runs',
    'wire/finish_reasons.cpp',
    '.ending = known.ending}',
    '.ending = Ending::whole}',
  ),
  bug(
    '14. A call shows other arguments than those that run',
    'thread/page_tools.cpp',
    'call.shown_id, call.input.value()',
    'call.shown_id, Json::object()',
  ),
  bug('16. A 401 is a dead end', 'connection/recovery.cpp', ' || http_status_ == 401;', ';'),
  bug('16. A lost connection is final', 'connection/recovery.cpp', 'was complete."}', 'was complete.", false}'),
  bug(
    '16. The clock is set back, and every wait with it',
    'thread/state.cpp',
    'std::max(state.clock_set_back, state.now - page_clock)',
    '0',
  ),
  bug('16. A stop waits for a reply for ever', 'thread/ending.cpp', 'cancel_deadline(state) == never', 'false'),
];
