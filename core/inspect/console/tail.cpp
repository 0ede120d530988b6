#include "inspect/console/tail.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "inspect/terminal.hpp"
#include "view/describe.hpp"

namespace runglass {
namespace {

constexpr std::size_t label_width = 10;
constexpr std::size_t excerpt_size = 120;
constexpr const char* dim = "2";
constexpr const char* red = "31";
constexpr const char* green = "32";
constexpr const char* yellow = "33";
constexpr const char* cyan = "36";

std::string fixed(double value, int places) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", places, value);
  return text.data();
}

std::string joined(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) text += concat({text.empty() ? "" : "  ", piece});
  }
  return text;
}

std::string excerpt(std::string_view text) {
  return concat({utf8::prefix(text, excerpt_size), text.size() > excerpt_size ? "…" : ""});
}

std::string duration_of(const Json& row) {
  const double ms = row["reportedMs"].number(row["durationMs"].number());
  if (ms < 1) return {};
  return ms < 1000 ? fixed(ms, 0) + " ms" : fixed(ms / 1000, 1) + " s";
}

}  // namespace

void Tail::end_line() {
  if (std::exchange(line_of_, nullptr) != nullptr) out_ += '\n';
}

void Tail::write_line(std::string_view label, std::string_view text, const char* colour) {
  end_line();
  out_ += colours_ ? concat({"\x1b[", colour, "m", label, "\x1b[0m"}) : std::string(label);
  if (!text.empty()) out_.append(label_width - label.size(), ' ');
  out_ += printable(text) + '\n';
}

// Each line stands behind a bar, so that no text can pass for one of the run's own lines.
void Tail::write_prose(const Part& part, std::string_view text) {
  while (!text.empty()) {
    if (line_of_ != &part) {
      end_line();
      out_ += part.kind == PartKind::text ? "│ " : "┆ ";
      line_of_ = &part;
    }
    const std::size_t size = std::min(text.find_first_of("\r\n\t"), text.size());
    out_ += printable(text.substr(0, size));
    text.remove_prefix(size);
    if (text.starts_with('\t')) out_ += '\t';
    if (text.starts_with('\n')) end_line();
    if (!text.empty()) text.remove_prefix(1);
  }
}

void Tail::follow(const Journal& journal, const Privacy& privacy) {
  const State& state = journal.state();
  follow_parts(state, privacy);
  for (; transitions_ < state.transitions.size(); ++transitions_) {
    if (state.transitions[transitions_].call != nullptr) write_call(journal, privacy, state.transitions[transitions_]);
  }
  while (rows_ < journal.key_rows().size()) write_row(journal, privacy, journal.key_rows()[rows_++]);
}

void Tail::follow_parts(const State& state, const Privacy& privacy) {
  if (std::exchange(answer_, state.run.answer) != state.run.answer) {
    parts_ = 0;
    usage_ = {};
  }
  if (answer_ == nullptr) return;
  for (parts_ = std::min(parts_, answer_->parts.size()); parts_ < answer_->parts.size(); ++parts_) {
    const Part& part = *answer_->parts[parts_];
    if (is_prose(part.kind)) prose_.push_back({&part, 0, part.rewrites});
    if (part.kind != PartKind::source) continue;
    const Json source = describe_part(state, part);
    const std::string marker = concat({"[", source.string("id"), "]"});
    write_line("source", privacy.text(joined({marker, source.string("title"), source.string("url")})), cyan);
  }
  for (auto& [part, written, rewrites] : prose_) {
    if (std::exchange(rewrites, part->rewrites) != part->rewrites && std::exchange(written, 0) > 0)
      write_line("note", "The text was replaced.", yellow);
    const std::string_view text = utf8::whole_characters(part->text);
    if (written < text.size()) write_prose(*part, text.substr(std::exchange(written, text.size())));
  }
  // Parts that have ended need no more watching, except the last, which later text may reopen.
  if (prose_.size() > 1) {
    const Part* const last = prose_.back().part;
    std::erase_if(prose_, [last](const Prose& prose) { return !prose.part->open && prose.part != last; });
  }
  follow_usage(answer_->usage);
}

void Tail::follow_usage(const Usage& usage) {
  const double tokens = usage.input_tokens + usage.output_tokens;
  if (tokens == usage_.input_tokens + usage_.output_tokens && usage.usd == usage_.usd) return;
  usage_ = usage;
  const std::string counts =
      concat({fixed(usage.input_tokens, 0), " tokens in, ", fixed(usage.output_tokens, 0), " out"});
  write_line("cost", joined({usage.usd > 0 ? "$" + fixed(usage.usd, 6) : "", tokens > 0 ? counts : ""}), dim);
}

void Tail::write_call(const Journal& journal, const Privacy& privacy, const Transition& change) {
  const ToolStatus status = named(tool_status_names, change.to, ToolStatus::input_streaming);
  const Json call = project_details(journal, privacy, journal.row_of(*change.call));
  const std::string_view name = call.string("name");
  switch (status) {
    case ToolStatus::input_streaming: return;
    case ToolStatus::running: return write_line("tool", joined({name, excerpt(call.string("input"))}), cyan);
    case ToolStatus::awaiting_input: return write_line("waiting", joined({name, "needs an answer"}), yellow);
    case ToolStatus::cancelling: return write_line("tool", joined({name, "outcome unknown"}), yellow);
    case ToolStatus::awaiting_approval: {
      const Json& approval = call["approval"];
      const std::string scope = approval["scope"].size() > 0 ? approval["scope"].dump() : "";
      return write_line("approval", joined({name, approval.string("prompt"), scope}), yellow);
    }
    case ToolStatus::completed:
    case ToolStatus::failed:
    case ToolStatus::cancelled:
    case ToolStatus::rejected: break;
  }
  const bool completed = status == ToolStatus::completed;
  const std::string repeats = call["repeats"].present() ? concat({call["repeats"].text(), " times in a row"}) : "";
  const std::string result = excerpt(call.string(completed ? "output" : "detail"));
  write_line("tool", joined({name, change.to, repeats, duration_of(call), result}), completed ? green : red);
}

void Tail::write_row(const Journal& journal, const Privacy& privacy, RowId id) {
  const Json row = project_row(journal, privacy, id);
  const std::string_view name = row.string("name");
  const std::string_view status = row.string("status");
  switch (journal.row(id).kind) {
    case Row::Kind::call: return;
    case Row::Kind::note: return write_line("status", name, dim);
    case Row::Kind::phase: return write_line("phase", joined({name, row.string("detail")}), cyan);
    case Row::Kind::artifact: return write_line("artifact", privacy.text(name), cyan);
    case Row::Kind::problem: return write_line("warning", name, yellow);
    case Row::Kind::connection: return write_line("stream", status, yellow);
    case Row::Kind::check:
      return write_line("check", joined({privacy.text(name), status, duration_of(row)}),
                        status == "passed" ? green : red);
    case Row::Kind::run: break;
  }
  if (status == "queued") write_line("status", "Queued", dim);
  if (status == "done") write_line("done", {}, green);
  if (status == "interrupted") write_line("stopped", {}, yellow);
  if (status != "error") return;
  const bool recoverable = journal.state().run.error["recoverable"].is_true();
  write_line("error", joined({row.string("detail"), recoverable ? "(recoverable)" : "(terminal)"}), red);
}

}  // namespace runglass
