#pragma once

#include "wire/models/reading.hpp"
#include "wire/openai_chat/call_pieces.hpp"
#include "wire/openai_chat/think_tags.hpp"

namespace runglass {

// OpenAI's Chat Completions, as OpenAI and the compatible servers send it.
class OpenAiChat final : public ModelProtocol {
 public:
  Traits traits() const override {
    return {.file_types = R"(["image/png","image/jpeg","image/gif","image/webp","application/pdf",)"
                          R"("audio/wav","audio/x-wav","audio/wave","audio/mpeg","audio/mp3"])"};
  }
  void configure(const Config& config, const Json& options) override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void close(EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

 private:
  void begin_completion(const Json& chunk, const Json& delta, EventSink& sink);
  void restart();
  void read_delta(const Json& delta, EventSink& sink);
  void read_reasoning(const Json& delta, EventSink& sink);
  void read_block(const Json& block, EventSink& sink);
  void read_call(const Json& fragment, EventSink& sink);
  void collect_signed(const Json& list, const char* text_key);
  void note_unknown(std::string_view kind, EventSink& sink);
  void read_sources(const Json& chunk, EventSink& sink);
  void end_message(bool calls_whole, EventSink& sink);

  ThinkTags tags_;
  CallPieces calls_;
  Json signed_;   // The fields of the message that vouch for its reasoning, and go back to the server with it.
  Json unknown_;  // The kinds of content that have had their diagnostic, by name.
  std::size_t sources_read_ = 0;
  bool starts_in_reasoning_ = false;
  bool names_role_ = false;
  bool has_reasoning_ = false;        // In a field of its own, which any details then only repeat.
  bool has_empty_reasoning_ = false;  // DeepSeek wants even that back with a call.
  bool has_usage_ = false;  // Nothing has come since the usage, which a server sends once the model has ended.
};

}  // namespace runglass
