#include "connection/history_reader.hpp"

#include "thread/exchange.hpp"
#include "thread/history.hpp"
#include "thread/reduce.hpp"

namespace runglass {
namespace {

class Importer final : public EventSink {
 public:
  explicit Importer(State& state) : state_(state) {}

  void emit(const Event& event) override { reduce(state_, event); }
  void merge_history(const Json& /*messages*/, bool /*prune*/) override {}

 private:
  State& state_;
};

void read_messages(State& state, const Protocol& protocol, const Json& messages) {
  Importer importer(state);
  begin_import(state);
  protocol.read_history(messages, importer);
}

}  // namespace

void import_history(State& state, const Protocol& protocol, const Json& messages) {
  read_messages(state, protocol, messages);
  end_import(state);
}

State read_snapshot(State& state, const Protocol& protocol, const Json& messages) {
  State snapshot = snapshot_state(state);
  read_messages(snapshot, protocol, messages);
  return snapshot;
}

}  // namespace runglass
