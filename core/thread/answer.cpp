#include "thread/answer.hpp"

namespace runglass {

Message& answer(State& state) {
  return state.run.answer != nullptr ? *state.run.answer : add_answer(state, state.tree.leaf());
}

Message& revised_answer(State& state) {
  state.tree.touch_fields(answer(state));
  return answer(state);
}

Message& add_answer(State& state, Message& parent) {
  state.run.answer = &state.tree.add_message(parent, Role::assistant, make_id(state));
  state.run.answer->status = is_active(state.run.status) ? MessageStatus::streaming : MessageStatus::done;
  state.run.answer->created_at = time_stamp(state);
  return *state.run.answer;
}

void set_status(State& state, Message& message, MessageStatus status) {
  message.status = status;
  state.tree.touch_fields(message);
}

}  // namespace runglass
