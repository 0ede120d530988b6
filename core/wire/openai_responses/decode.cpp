// The events of a response.
#include <algorithm>

#include "base/text.hpp"
#include "wire/finish_reasons.hpp"
#include "wire/openai_responses/openai_responses.hpp"

namespace runglass {
namespace {

constexpr std::string_view prefix = "response.";
constexpr std::size_t numbers_skipped_max = 4096;
constexpr std::size_t numbers_ahead = 256;

// These events can be skipped, as the event that ends their item repeats all that they say.
bool is_progress(std::string_view type) {
  static constexpr const char* families[] = {"_call",   "_part.",      "mcp_",   "audio",
                                             "compact", "in_progress", "queued", "keepalive"};
  return std::ranges::any_of(families,
                             [type](const char* family) { return type.find(family) != std::string_view::npos; });
}

}  // namespace

void OpenAiResponses::begin_response(RequestKind kind) {
  ModelProtocol::begin_response(kind);
  restart(Json::none());
}

void OpenAiResponses::restart(const Json& response) {
  texts_.forget();
  answering_ = {};
  fingerprints_.clear();
  last_number_ = 0;
  numbers_identify_ = true;
  in_background_ = response["background"].is_true();
  stored_ = !response["store"].is_false();
  // xAI reports the searches that it runs itself as custom calls.
  hosts_custom_tools_ =
      std::ranges::any_of(response["tools"], [](const Json& tool) { return tool.is("type", "x_search"); });
}

void OpenAiResponses::decode(std::string_view name, const Json& data, EventSink& sink) {
  std::string_view type = data.string("type");
  if (type.empty()) type = name;
  if (type.starts_with(prefix)) type.remove_prefix(prefix.size());
  if (type == "created") {
    if (start(data["response"].string("id"), sink)) restart(data["response"]);
    return;
  }
  const Json& delta = data["delta"];
  if (is_repeat(data["sequence_number"].count(), type, delta)) return;
  // Nearly every event adds to the same text as the one before it, whose item need not be looked for again.
  if (type == "output_text.delta" && delta.is_string() && !answering_.address.empty() &&
      data["output_index"].spelling() == answering_.index && data.string("item_id") == answering_.item_id) {
    return sink.emit(TextDelta{PartKind::text, answering_.address, delta.string()});
  }
  answering_.address.clear();
  if (read_piece(type, data, sink)) return;
  if (type == "output_item.added") {
    slot_for(data["output_index"], data["item"], true, sink);
  } else if (type == "output_item.done") {
    if (!data["item"].is_object()) return sink.malformed(type);
    end_item(slot_for(data["output_index"], data["item"], false, sink), data["item"], sink);
  } else if (type == "completed" || type == "incomplete" || type == "failed" || type == "cancelled") {
    end(type, data["response"], sink);
  } else if (type == "error") {
    emit_error(data["error"].is_object() ? data["error"] : data.pick({"code", "message"}), sink);
  } else if (!is_progress(type)) {
    sink.unknown(type);
  }
}

bool OpenAiResponses::is_repeat(std::uint32_t number, std::string_view type, const Json& delta) {
  if (number == 0 || !numbers_identify_ || number > fingerprints_.size() + numbers_skipped_max) return false;
  if (number >= fingerprints_.size()) fingerprints_.resize(number + numbers_ahead);
  const auto fingerprint = static_cast<char>(hash_of(delta.string(), type.size()) % 127 + 1);
  char& known = fingerprints_[number];
  if (known == fingerprint) return true;
  // If this number came before with another event, the server's numbers cannot be used to find repeats.
  numbers_identify_ = known == 0;
  known = fingerprint;
  last_number_ = std::max(last_number_, number);
  return false;
}

// A delta, or the whole that its deltas add up to.
bool OpenAiResponses::read_piece(std::string_view type, const Json& event, EventSink& sink) {
  const std::string_view family = type.substr(0, type.find('.'));
  const bool whole = type.ends_with(".done");
  const bool answer = family == "output_text" || family == "refusal";
  const bool prose =
      answer || family == "reasoning_summary_text" || family == "reasoning_text" || family == "reasoning";
  if (!prose && !family.ends_with("_call_arguments") && family != "custom_tool_call_input") return false;

  const char* item_family = answer ? "message" : prose ? "reasoning" : "call";
  std::size_t place = find_slot(event["output_index"], item_family, event.string("item_id"));
  if (place == slots_.size() && prose) place = add_slot(event["output_index"], item_family);
  std::string address(slots_.at(place).key());
  const Json& delta = event["delta"];
  const std::string_view text = whole ? first_string(event, {"text", "refusal", "arguments", "input"}) : delta.string();
  if (!whole && !delta.is_string()) {
    if (!event["annotation"].is_object() || !prose) {
      sink.malformed(type);
    } else {
      slots_.edit(place).ensure("cited", Json::Kind::array).add(Json::Kind::null);
      emit_citation(address, event["annotation"], sink);
    }
  } else if (!prose) {
    const Json& call = slots_.at(place);
    if (!whole || !text.empty()) sink.emit(ToolInputDelta{call.string("id"), text, whole});
    if (whole && family == "mcp_call_arguments") sink.emit(ToolInputEnded{call.string("id")});
  } else if (!whole || (!text.empty() && event["content_index"].count() == 0 && !slots_.at(place)["done"].is_true())) {
    if (!answer) address += event["summary_index"].text();
    texts_.write(sink, {answer ? PartKind::text : PartKind::reasoning, address, text, whole});
    if (answer && !whole && event["output_index"].is_number()) {
      answering_.index = event["output_index"].spelling();
      answering_.item_id = event.string("item_id");
      answering_.address = address;
    }
  }
  return true;
}

// The last event repeats the output, and some servers send part of it nowhere else. Its places need not be the indexes
// that the stream used, nor its ids the stream's, so an item with an unknown id is the next unclaimed one of its
// family.
void OpenAiResponses::read_output(const Json& output, EventSink& sink) {
  std::vector<std::size_t> places(output.size(), SIZE_MAX);
  for (const bool by_id : {true, false}) {
    for (std::size_t index = 0; index < output.size(); ++index) {
      const Json& item = output.at(index);
      for (std::size_t place = 0; place < slots_.size() && places[index] == SIZE_MAX; ++place) {
        const Json& slot = slots_.at(place);
        if (slot["claimed"].is_true() || !slot.is("family", family_of(item))) continue;
        const bool has_call_ids = slot["call"].is_string() && item["call_id"].is_string();
        if (by_id && (has_call_ids ? slot["call"] != item["call_id"] : slot["item"] != item["id"])) continue;
        slots_.edit(places[index] = place).set_bool("claimed", true);
      }
    }
  }
  for (std::size_t index = 0; index < output.size(); ++index) {
    const Json& item = output.at(index);
    if (!item.is_object()) continue;
    const Json name = Json::of_string(concat({"last", std::to_string(index)}));
    end_item(places[index] == SIZE_MAX ? slot_for(name, item, true, sink) : places[index], item, sink);
  }
}

void OpenAiResponses::end(std::string_view type, const Json& response, EventSink& sink) {
  const Json& usage = response["usage"];
  count_usage(usage["input_tokens"], usage["output_tokens"], sink);
  if (type == "failed") return emit_error(response["error"], sink);
  if (type == "cancelled" || response.is("status", "cancelled")) return sink.emit(RunCancelled{});
  read_output(response["output"], sink);
  texts_.end(sink);
  const std::string_view reason = response["incomplete_details"].string("reason");
  const bool incomplete = type == "incomplete" || response.is("status", "incomplete");
  RunFinished ending = finish_for(!reason.empty() ? reason : incomplete ? "incomplete" : "stop");
  if (incomplete && ending.reason != "length") ending.ending = RunFinished::Ending::cut_short;
  finish(ending, sink);
}

// Only a background response can be cancelled or rejoined.
OwnRequest OpenAiResponses::cancel_request() const {
  if (!in_background_) return std::nullopt;
  return effect::Call{"POST", concat({path_segment(response_id_), "/cancel"})};
}

OwnRequest OpenAiResponses::resume_request() const {
  if (!in_background_) return std::nullopt;
  return effect::Call{
      "GET", concat({path_segment(response_id_), "?stream=true&starting_after=", std::to_string(last_number_)})};
}

}  // namespace runglass
