#include "wire/models/history_writer.hpp"

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace runglass {
namespace {

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  std::uint32_t count = 0;
  for (const char c : text) {
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) continue;
    bits = bits << 6U | static_cast<std::uint32_t>(digit);
    if (count++ % 4 > 0) bytes += static_cast<char>(bits >> (8 - count * 2 % 8) % 8);
  }
  return bytes;
}

// Providers take few kinds of file besides images and PDF, but any text. Empty for a file that is not UTF-8.
std::string text_in(const Attachment& file) {
  if (file.is_image() || file.media_type == "application/pdf") return {};
  std::string text = from_base64(file.content);
  if (text.find('\0') != std::string::npos || utf8::repaired(text) != text) return {};
  return text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// Whether a model's own format has no place for the part.
bool is_silent(const Part& part) { return !is_models_output(part.kind) && part.kind != PartKind::opaque; }

}  // namespace

void HistoryWriter::write(const Message& message) {
  std::vector<const Part*> parts = outgoing_parts(message);
  if (parts.empty()) return;
  if (message.role != Role::assistant) return write_prompt(message.id, name_of(message.role), prompt_content(parts));
  std::erase_if(parts, [](const Part* part) { return is_silent(*part); });
  for (Step rest = parts; !rest.empty();) {
    const Part& first = *rest.front();
    std::size_t size = 1;
    while (size < rest.size() && !begins_step(first, *rest[size]) && rest[size]->origin == first.origin) ++size;
    Step step = rest.first(size);
    rest = rest.subspan(size);
    // Reasoning that led to nothing is refused.
    while (!step.empty() && step.back()->kind == PartKind::reasoning) step = step.first(step.size() - 1);
    if (!step.empty()) write_step(step);
    const bool retried = rest.empty() ? &message == state_.run.answer && state_.run.due == RequestKind::retry
                                      : !step.empty() && step.back()->cut_off;
    if (results_.size() > 0) {
      write_results(std::exchange(results_, {}));
    } else if (retried) {
      write_prompt(concat({first.origin, "-continue"}), "user", Json::of_string(continue_words));
    }
  }
}

Json HistoryWriter::write_branch() {
  for (const Message* message : state_.tree.branch()) write(*message);
  return take();
}

Json HistoryWriter::take() { return std::exchange(messages_, Json::array()); }

void HistoryWriter::write_results(const Json& results) {
  for (const Json& result : results) messages_.push(result);
}

void HistoryWriter::write_prompt(std::string_view /*id*/, const char* role, Json content) {
  messages_.add(Json::Kind::object).set("role", role).set("content", std::move(content));
}

Json HistoryWriter::file_block(const Attachment& file) const {
  const char* type = file.is_image() ? "image_url" : file.media_type.starts_with("audio/") ? "input_audio" : "file";
  Json inner;
  if (file.is_image()) {
    inner.set("url", file.url);
  } else if (file.content.empty()) {
    return {};
  } else if (file.media_type.starts_with("audio/")) {
    inner.set("data", file.content).set("format", file.media_type.ends_with("wav") ? "wav" : "mp3");
  } else {
    inner.set("filename", file.filename).set("file_data", file.url);
  }
  return std::move(Json::typed(type).set(type, std::move(inner)));
}

Json HistoryWriter::prompt_content(Step parts) const {
  Json content;
  for (const Part* part : parts) content.push(prompt_block(*part));
  const bool plain = content.size() == 1 && content.back().size() == 2 && content.back().is("type", text_type_);
  return plain ? content.back()["text"] : content;
}

Json HistoryWriter::prompt_block(const Part& part) const {
  Json text = Json::typed(text_type_);
  text.merge(part.opaque, false);
  if (part.kind == PartKind::text) return std::move(text.set("text", marked_text(part)));
  if (part.opaque.size() > 0) return part.opaque;
  const std::string_view url = part.fields.string("url");
  const std::string_view filename = part.fields.string("filename");
  const Attachment file{url, part.fields.string("mediaType"), filename.empty() ? "file" : filename,
                        inline_content(url)};
  const std::string content = text_in(file);
  if (Json block = content.empty() ? file_block(file) : Json(); block.present()) return block;
  return std::move(text.set("text", concat({"Attached file ", file.filename, ":\n", content.empty() ? url : content})));
}

std::string HistoryWriter::unique_id(const Part& call) {
  std::string id = call.id;
  while (ids_[hash_of(id)]++ > 0) id = concat({id, "_", std::to_string(call.key)});
  return id;
}

const Part* HistoryWriter::hosted_result(const Part& call) const {
  const Part* const result = state_.tree.find_part(PartKind::opaque, call.id);
  return result != nullptr && result->message == call.message ? result : nullptr;
}

std::string joined_text(HistoryWriter::Step step, PartKind kind) {
  std::string text;
  for (const Part* part : step) {
    if (part->kind == kind) text.append(text.empty() ? "" : "\n\n").append(marked_text(*part));
  }
  return text;
}

std::string result_text(const ToolCall& call, bool flags_failure) {
  const Outcome outcome = outcome_of(call);
  if (outcome.kind == Outcome::Kind::pending) return std::string(unknown_words);
  if (flags_failure) return outcome.value.text();
  if (outcome.kind == Outcome::Kind::result) return quoted_if_ambiguous(outcome.value.text());
  return concat({outcome.kind == Outcome::Kind::failure ? "Error: " : "", outcome.value.text()});
}

}  // namespace runglass
