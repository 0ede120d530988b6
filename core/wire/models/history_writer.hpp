#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "wire/outgoing.hpp"

namespace runglass {

struct Attachment {
  std::string_view url;
  std::string_view media_type;
  std::string_view filename;
  std::string_view content;  // In base64. Empty for a file that is elsewhere.

  bool is_image() const { return media_type.starts_with("image/"); }
};

// Writes the conversation as a model's list of messages: each prompt, and each step with the results of its calls. A
// step is what one call of the model produced. The default methods write OpenAI's Chat Completions, and the other
// formats override what differs.
class HistoryWriter {
 public:
  using Step = std::span<const Part* const>;

  explicit HistoryWriter(const State& state, const char* text_type = "text") : state_(state), text_type_(text_type) {}

  void write(const Message& message);
  Json write_branch();
  Json take();

 protected:
  ~HistoryWriter() = default;

  // Adds the step to `messages_`, and the results of its calls to `results_`.
  virtual void write_step(Step step) = 0;
  virtual void write_results(const Json& results);
  virtual void write_prompt(std::string_view id, const char* role, Json content);
  // Absent for a file that the format cannot carry.
  virtual Json file_block(const Attachment& file) const;

  // The call's id, with a suffix if the request has it already, as providers refuse an id that comes twice.
  std::string unique_id(const Part& call);
  // The provider's own record of the result of a call that it ran, or null.
  const Part* hosted_result(const Part& call) const;

  const State& state_;
  Json messages_ = Json::array();
  Json results_;

 private:
  Json prompt_content(Step parts) const;
  Json prompt_block(const Part& part) const;

  const char* text_type_;
  std::unordered_map<std::uint64_t, std::uint64_t> ids_;
};

// The step's text or its reasoning, with a blank line between parts.
std::string joined_text(HistoryWriter::Step step, PartKind kind);
// The outcome as a model reads it. A format with no flag for failure gets it in words.
std::string result_text(const ToolCall& call, bool flags_failure);

}  // namespace runglass
