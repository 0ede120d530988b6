#pragma once

#include "wire/models/reading.hpp"
#include "wire/openai_chat/think_tags.hpp"

namespace runglass {

// OpenAI's Chat Completions, as OpenAI and the compatible servers send it.
class OpenAiChat final : public ModelProtocol {
 public:
  void configure(const Config& config, const Json& options) override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void close(EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 private:
  void begin_completion(const Json& chunk, const Json& delta, EventSink& sink);
  void restart();
  void read_delta(const Json& delta, EventSink& sink);
  void read_call(const Json& fragment, EventSink& sink);
  // Joins the pieces of `reasoning_details`, which go back to the server with the message.
  void collect_reasoning_detail(const Json& detail);
  void read_sources(const Json& chunk, EventSink& sink);
  void end_message(bool calls_whole, EventSink& sink);

  ThinkTags tags_;
  Json reasoning_details_;
  std::size_t sources_read_ = 0;
  bool starts_in_reasoning_ = false;
  bool names_role_ = false;
};

}  // namespace runglass
