#pragma once

#include "wire/models/reading.hpp"

namespace runglass {

// OpenAI's Responses. Items are addressed by their index, as some gateways change every id in every event.
class OpenAiResponses final : public ModelProtocol {
 public:
  Traits traits() const override {
    return {.file_types =
                R"(["image/png","image/jpeg","image/gif","image/webp","application/pdf","application/msword",)"
                R"("application/vnd.ms-excel","application/vnd.ms-powerpoint",)"
                R"("application/vnd.openxmlformats-officedocument.*"])"};
  }
  void begin_response(RequestKind kind) override;
  void decode(std::string_view name, const Json& data, EventSink& sink) override;
  void read_history(const Json& messages, EventSink& sink) const override;
  Request encode(const State& state) const override;

  OwnRequest cancel_request() const override;
  OwnRequest resume_request() const override;
  bool confirms_stop(const Json& answer) const override { return answer.is("status", "cancelled"); }

 private:
  // What an item is. Some gateways give several items one index, so it takes both to tell which an event is about.
  static const char* family_of(const Json& item);

  bool is_repeat(std::uint32_t number, std::string_view type, const Json& delta);
  void restart(const Json& response);
  bool read_piece(std::string_view type, const Json& event, EventSink& sink);
  // Each gives a place in `slots_`, the first its size if there is none. A slot's key is the id of the item's text, and
  // the start of the ids of its summaries.
  std::size_t find_slot(const Json& index, const char* family, std::string_view item_id) const;
  std::size_t add_slot(const Json& index, const char* family);
  std::size_t slot_for(const Json& index, const Json& item, bool is_added, EventSink& sink);
  void end_item(std::size_t place, const Json& item, EventSink& sink);
  void read_output(const Json& output, EventSink& sink);
  void end_text(std::string_view index, const Json& item, std::size_t cited, EventSink& sink);
  void end(std::string_view type, const Json& response, EventSink& sink);

  AddressedTexts texts_;
  // Where the last event wrote, if it added to the answer's text. Otherwise the address is empty.
  struct {
    std::string index;
    std::string item_id;
    std::string address;
  } answering_;
  // A one-byte hash of each event, indexed by its sequence number, to recognise one that comes again.
  std::string fingerprints_;
  std::uint32_t last_number_ = 0;
  // False once one sequence number has come with two different events.
  bool numbers_identify_ = true;
  bool in_background_ = false;
  // The provider stores the response, so its reasoning can go back by id alone.
  bool stored_ = true;
  bool hosts_custom_tools_ = false;
  bool from_history_ = false;
};

}  // namespace runglass
