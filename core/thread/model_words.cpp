#include "thread/model_words.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

constexpr std::string_view paragraph_break = "\n\n";
// Between these stands a line of JSON for each call, so nothing that a tool said can be taken for either.
constexpr std::string_view news_opening = "[Since these calls were last reported:\n";
constexpr std::string_view news_closing = "\n]";
constexpr std::string_view no_effect_words = "This call was stopped before it had any effect. The tool said: ";

std::string declined(const Approval& approval) {
  if (approval.requested_input.present()) return concat({declined_for_edit_words, approval.requested_input.dump()});
  // A reason that was read from history is the whole sentence already.
  if (status_in_words(approval.reason) == ToolStatus::rejected) return approval.reason;
  return approval.reason.empty() ? std::string(declined_words) : concat({declined_because_words, approval.reason});
}

Outcome in_words(Outcome::Kind kind, std::string_view words, bool users_word = false) {
  return {kind, Json::of_string(words), users_word};
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

}  // namespace

Outcome outcome_of(const ToolCall& call) {
  using Kind = Outcome::Kind;
  // The backend checks a denial against its ledger before the model hears of it.
  if (is_open(call.status) && call.approval.declined) return in_words(Kind::declined, declined(call.approval));
  switch (call.status) {
    case ToolStatus::completed:
      if (call.resolved_by_user()) return in_words(Kind::result, checked_completed_words, true);
      return {Kind::result, call.output.present() ? call.output : Json(Json::Kind::null)};
    case ToolStatus::failed:
      if (call.resolved_by_user()) return in_words(Kind::failure, checked_failed_words, true);
      return in_words(Kind::failure, call.error.empty() ? "The call failed." : quoted_if_ambiguous(call.error));
    case ToolStatus::rejected: return in_words(Kind::declined, declined(call.approval));
    case ToolStatus::cancelled:
      if (call.resolved_by_user()) return in_words(Kind::never_ran, checked_never_ran_words, true);
      if (call.on_page() && !call.error.empty())
        return in_words(Kind::never_ran, concat({no_effect_words, call.error}));
      return call.abandoned() ? in_words(Kind::unknown, abandoned_words) : in_words(Kind::never_ran, never_ran_words);
    case ToolStatus::cancelling: return in_words(Kind::unknown, unknown_words);
    case ToolStatus::input_streaming:
    case ToolStatus::awaiting_approval:
    case ToolStatus::awaiting_input:
    case ToolStatus::running: break;
  }
  return {Kind::pending, {}};
}

std::string_view undo_words(Undo undo) {
  return undo == Undo::none     ? ""
         : undo == Undo::done   ? "This call completed. The user undid it, so it no longer holds."
         : undo == Undo::failed ? "This call completed. The user tried to undo it, and that failed."
                                : "This call completed. The user began to undo it: outcome unknown.";
}

std::optional<ToolStatus> status_in_words(std::string_view text) {
  if (text == unknown_words || text == abandoned_words) return ToolStatus::cancelling;
  if (text == never_ran_words || text == checked_never_ran_words || text.starts_with(no_effect_words)) {
    return ToolStatus::cancelled;
  }
  if (text == declined_words || text.starts_with(declined_because_words) || text.starts_with(declined_for_edit_words)) {
    return ToolStatus::rejected;
  }
  return std::nullopt;
}

bool is_echo(const ToolCall& call, const Json& output, std::string_view error) {
  const std::string_view text = error.empty() ? output.string() : error;
  if (!text.empty() && text == call.told.string("words")) return true;
  if (!status_in_words(text)) return false;
  // The outcome may have been found since the server was told that it was unknown.
  const bool was_told = call.status == ToolStatus::cancelling || call.status == ToolStatus::cancelled ||
                        call.status == ToolStatus::rejected;
  return was_told && (text == unknown_words || text == outcome_of(call).value.string());
}

std::string quoted_if_ambiguous(std::string_view text) {
  return concat({status_in_words(text) ? "The tool ran, and said: " : "", text});
}

std::string marked_text(const Part& part) {
  std::string text =
      concat({utf8::whole_characters(part.text), part.cut_off && !part.text.empty() ? interrupted_mark : ""});
  if (part.unsettled) add_paragraph(text, unsettled_note);
  if (!part.news.empty()) add_paragraph(text, concat({news_opening, part.news, news_closing}));
  return text;
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  text.append(text.empty() ? "" : paragraph_break).append(paragraph);
}

TextMarks take_marks(std::string_view& text) {
  TextMarks marks;
  // Notes that were parts of their own may have been joined in either order.
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    if (take_suffix(text, unsettled_note)) marks.unsettled = true;
    if (const std::size_t start = text.ends_with(news_closing) ? text.rfind(news_opening) : std::string_view::npos;
        start != std::string_view::npos && marks.news.empty() &&
        (start == 0 || text.substr(0, start).ends_with(paragraph_break))) {
      marks.news = text.substr(start + news_opening.size());
      take_suffix(marks.news, news_closing);
      text = text.substr(0, start);
    }
    if (size != text.size()) take_suffix(text, paragraph_break);
  }
  marks.cut_off = take_suffix(text, interrupted_mark);
  return marks;
}

}  // namespace runglass
