#pragma once

#include <string>
#include <vector>

#include "wire/models/reading.hpp"

namespace runglass {

// Anthropic's Messages.
class Anthropic final : public ModelProtocol {
 public:
  Traits traits() const override {
    return {.file_types = R"(["image/png","image/jpeg","image/gif","image/webp","application/pdf"])"};
  }
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 private:
  struct Offset {
    std::size_t bytes = 0;
    std::size_t units = 0;  // As JavaScript counts.
  };

  void read_progress(const Json& news, const Json& usage, EventSink& sink);
  void read_whole_block(const Json& block, EventSink& sink);
  void start_block(const Json& block, EventSink& sink);
  void read_delta(Json& block, const Json& delta, EventSink& sink);
  void add_text(std::string_view text, EventSink& sink);
  void stop_block(const Json& block, EventSink& sink);
  void drop_block(const Json& block, EventSink& sink);

  // Citations split an answer into blocks, which show as one text. These say where the current block starts in that
  // text, and where the text ends.
  Offset block_start_;
  Offset text_end_;
  std::string stop_reason_;
  Json inputs_;  // The counts that add up to the input, each as last given.
  // The ids of the calls that the current model has left to the page. A `fallback` block takes them back.
  std::vector<std::string> client_calls_;
  bool has_blocks_ = false;
};

}  // namespace runglass
