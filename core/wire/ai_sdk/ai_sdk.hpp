#pragma once

#include "wire/protocol.hpp"

namespace runglass {

// The AI SDK's UI message stream, versions 5 to 7.
class AiSdk final : public Protocol {
 public:
  Traits traits() const override { return {.app_asks_approvals = true, .adds_to_answers = true}; }
  void begin_response(RequestKind /*kind*/) override {
    closed_ = false;
    counted_ = {};
  }
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void close(EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 private:
  // `[DONE]` has come, so a further `start` begins another run.
  bool closed_ = false;
  // The usage that this response has reported so far.
  Usage counted_;
};

}  // namespace runglass
