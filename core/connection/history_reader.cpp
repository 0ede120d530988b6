#include "connection/history_reader.hpp"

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

}  // namespace

void import_history(State& state, const Protocol& protocol, const Json& messages) {
  Importer importer(state);
  begin_import(state);
  protocol.read_history(messages, importer);
  end_import(state);
}

}  // namespace runglass
