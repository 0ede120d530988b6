#include "wire/models/history_writer.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "wire/result_files.hpp"

namespace runglass {
namespace {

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
    const bool retried =
        std::ranges::any_of(step, &Part::continued) || (!rest.empty() && !step.empty() && step.back()->cut_off);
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
    inner.set("url", file.address());
  } else if (file.content.empty()) {
    return {};
  } else if (file.media_type.starts_with("audio/")) {
    const std::string_view format = std::string_view(file.media_type).substr(file.media_type.find_last_of("/-") + 1);
    inner.set("data", file.content).set("format", format == "mpeg" ? "mp3" : format == "wave" ? "wav" : format);
  } else {
    inner.set("filename", file.filename).set("file_data", file.address());
  }
  return std::move(Json::typed(type).set(type, std::move(inner)));
}

Json HistoryWriter::prompt_content(Step parts) const {
  Json content;
  for (const Part* part : parts) {
    if (keeps_to_strings_ && is_bare_note(*part) && content.size() == 1 && content.back()["text"].is_string()) {
      content.edit(0).ensure("text", Json::Kind::string).append_text("\n\n" + marked_text(*part));
    } else {
      content.push(prompt_block(*part));
    }
  }
  const bool plain = content.size() == 1 && content.back().size() == 2 && content.back().is("type", text_type_);
  return plain ? content.back()["text"] : content;
}

Json HistoryWriter::prompt_block(const Part& part) const {
  Json text = Json::typed(text_type_);
  text.merge(part.opaque, false);
  if (part.kind == PartKind::text) return std::move(text.set("text", marked_text(part)));
  return part.opaque.size() > 0 ? part.opaque : block_for(part.fields, false);
}

Json HistoryWriter::block_for(const Json& file, bool as_text) const {
  using Form = Attachment::Form;
  const Attachment attached(state_.config, file);
  if (Json block = attached.form == Form::file && !as_text ? file_block(attached) : Json(); block.present())
    return block;
  const std::string said = attached.form == Form::text ? attached.text
                           : attached.url.starts_with("data:")
                               ? concat({"[", attached.media_type, ", which cannot be sent here]"})
                               : std::string(attached.url);
  return std::move(Json::typed(text_type_).set("text", concat({"Attached file ", attached.filename, ":\n", said})));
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
    if (part->kind == kind) add_paragraph(text, marked_text(*part));
  }
  return text;
}

bool HistoryWriter::stays_hosted(const Part* call) const {
  return call != nullptr && call->call->on_server() &&
         (hosted_result(*call) != nullptr || call->call->status == ToolStatus::running);
}

Json HistoryWriter::result_content(const ToolCall& call, bool flags_failure) const {
  const Outcome outcome = told_outcome(call);
  if (outcome.kind == Outcome::Kind::pending) return Json::of_string(unknown_words);
  if (outcome.value.is_array() && outcome.value.size() > 0 && !call.told["spelling"].present() &&
      std::ranges::all_of(outcome.value, [this](const Json& block) { return is_own_block(block); })) {
    return outcome.value;
  }
  Json blocks;
  std::string text;
  for (const Json& piece : split_files_from(outcome.value)) {
    blocks.push(piece.is_string() ? Json::typed(text_type_).set("text", piece) : block_for(piece, keeps_to_strings_));
    add_paragraph(text, blocks.back().string("text"));
  }
  if (blocks.present()) return keeps_to_strings_ ? Json::of_string(text) : blocks;
  text = outgoing_text(call, outcome);
  if (flags_failure) return Json::of_string(text);
  if (outcome.kind == Outcome::Kind::result) return Json::of_string(quoted_if_ambiguous(text));
  return Json::of_string(concat({outcome.kind == Outcome::Kind::failure ? "Error: " : "", text}));
}

}  // namespace runglass
