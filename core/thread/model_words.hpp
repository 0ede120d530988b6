#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "thread/model.hpp"

// The sentences that tell the model what no result or text can, and how stored history reads back from them.
namespace runglass {

inline constexpr std::string_view interrupted_mark = "\n\n[interrupted: the answer was cut off here]";
inline constexpr std::string_view unsettled_note =
    "[The last attempt broke off. Work after the cut may have happened, such as a tool call that is not shown here: "
    "outcome unknown. Do not repeat an action without checking or asking the user.]";
// Follows an answer that was cut off, as many models refuse a history that ends with their own words.
inline constexpr std::string_view continue_words = "Continue from where your answer was cut off.";
// Stands for an answer that never came, where roles must alternate.
inline constexpr std::string_view no_answer_words = "[interrupted: no answer was given]";
inline constexpr std::string_view unknown_words =
    "This call was cut off: outcome unknown, it may have happened. Do not repeat it without asking the user.";
inline constexpr std::string_view declined_words = "The user declined this call.";
inline constexpr std::string_view declined_because_words = "The user declined this call. Their reason: ";
inline constexpr std::string_view declined_for_edit_words =
    "The user declined these arguments, and asks for the same call with these instead: ";
inline constexpr std::string_view never_ran_words = "This call was cancelled and never ran.";
inline constexpr std::string_view abandoned_words =
    "This call was cancelled before its result came: outcome unknown. It only reads, so it is safe to repeat.";
inline constexpr std::string_view checked_completed_words =
    "The result was lost. The user checked, and says that this call completed.";
inline constexpr std::string_view checked_failed_words = "The user checked, and says that this call failed.";
inline constexpr std::string_view checked_never_ran_words = "The user checked, and says that this call never ran.";

// What became of a call, as the next request tells it.
struct Outcome {
  enum class Kind : std::uint8_t { result, failure, declined, never_ran, unknown, pending };
  Kind kind;   // Pending: the server has yet to run it, as this request asks.
  Json value;  // The result, or else words for the model.
  bool users_word = false;

  bool is_tools_own() const { return kind == Kind::result || kind == Kind::failure; }
};
Outcome outcome_of(const ToolCall& call);
// What the model is told of the user's undo. Empty if there was none.
std::string_view undo_words(Undo undo);

// The status that one of the sentences above stands for. Any other text has none, however it begins.
std::optional<ToolStatus> status_in_words(std::string_view text);
// Whether a result only repeats what the server was told of a call that had none.
bool is_echo(const ToolCall& call, const Json& output, std::string_view error);
// A tool's own text, quoted if it could be taken for one of those sentences.
std::string quoted_if_ambiguous(std::string_view text);

// What a text in stored history ends with.
struct TextMarks {
  bool cut_off = false;
  bool unsettled = false;
  std::string_view news;
};
// The text with its marks, as the model reads it.
std::string marked_text(const Part& part);
void add_paragraph(std::string& text, std::string_view paragraph);
// Takes the marks off the end of `text`.
TextMarks take_marks(std::string_view& text);

}  // namespace runglass
