#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "thread/attachments.hpp"
#include "wire/outgoing.hpp"

namespace runglass {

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
  // Whether the format takes this, as it is, in the content of a result.
  virtual bool is_own_block(const Json& /*block*/) const { return false; }

  // The call's id, with a suffix if the request has it already, as providers refuse an id that comes twice.
  std::string unique_id(const Part& call);
  // The provider's own record of the result of a call that it ran, or null.
  const Part* hosted_result(const Part& call) const;
  // Whether a call that the provider ran goes back in the provider's own form: it has its result, or is still at work.
  bool stays_hosted(const Part* call) const;
  // The outcome as a model reads it: a text, or blocks if it has files. A format with no flag for failure gets that in
  // words.
  Json result_content(const ToolCall& call, bool flags_failure) const;

  const State& state_;
  Json messages_ = Json::array();
  Json results_;
  // Servers differ in what they take: a result is only ever a string, and a note joins a lone text.
  bool keeps_to_strings_ = false;

 private:
  Json prompt_content(Step parts) const;
  Json prompt_block(const Part& part) const;
  Json block_for(const Json& file, bool as_text) const;

  const char* text_type_;
  std::map<std::uint64_t, std::uint64_t> ids_;
};

// The step's text or its reasoning, with a blank line between parts.
std::string joined_text(HistoryWriter::Step step, PartKind kind);

}  // namespace runglass
