#include "store/stored_thread.hpp"

#include <utility>

#include "store/served.hpp"
#include "thread/recovery.hpp"

namespace runglass {

std::string StoredThread::load(State& state, std::string_view protocol, std::string_view entry) {
  follow();
  state.run_revised = state.tree.revision();
  state.memory.renew_for_loading(state.config.limits);
  Message& reading = state.tree.leaf();
  std::string fault = archive_.load(state, protocol, entry);
  if (fault.empty() && state.config.follows_server) keep_branch(state, reading);
  state.memory.renew();
  return fault;
}

void StoredThread::lead(State& state, Connection& connection, bool imported) {
  role_ = Role::leading;
  state.source = "reload";
  // This changes the run, and comes before `mark_saved` so that merely opening a thread writes nothing.
  forget_finished_run(state);
  archive_.mark_saved(state);
  if (imported) stop_imported_run(state);
  begin_recovery(state);
  if (state.run.server_live()) read_saved_stream(state, connection);
  finish_recovery(state);
}

// Brings the connection and the decoder to where the last page left them. The messages are loaded already, so the
// events go into a scratch state.
void StoredThread::read_saved_stream(State& state, Connection& connection) {
  const bool from_start = !state.run.is_unplaced();
  State scratch = scratch_state(state);
  std::swap(state, scratch);
  live_response().play(connection, from_start);
  std::swap(state, scratch);
  if (from_start) connection.expect_first_event();
  connection.offer_abilities();
  adopt_saved_stream(state, scratch);

  // With no way to resume, ending the body with an error would close an open approval. A clean end leaves it open, as
  // if the server had closed the stream there, and the run goes on in the answer to the decision.
  const bool at_question =
      state.config.live_approvals && !state.can_resume && state.run.status == RunStatus::awaiting_approval;
  connection.end({.error = at_question ? std::nullopt : std::optional<std::string>("reload")});
  connection.look_for_live_run(true);
}

}  // namespace runglass
