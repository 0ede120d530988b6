#include "inspect/recording.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/json_parse.hpp"
#include "base/partial_json.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "inspect/json_walk.hpp"
#include "wire/framing.hpp"
#include "wire/protocol.hpp"

namespace runglass {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::size_t events_to_guess_from = 200;

bool is_event(std::string_view data) {
  return data.starts_with("[DONE]") || parse_json(data, json_depth_ceiling).present();
}

// The size of the object or array that the text starts with, or of the text if it is never closed.
std::size_t size_of_value(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') at = end_of_string(text, at + 1);
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return text.size();
}

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    skip(spaces);
  }

  Recording read() {
    if (rest_.starts_with('[')) {
      read_array();
    } else if (rest_.starts_with('{')) {
      while (!rest_.empty() && read_value()) skip(spaces);
    } else {
      read_server_sent_events();
    }
    if (recording_.events.empty() && recording_.fault.empty()) fail(1, "There is no event here.");
    return std::move(recording_);
  }

 private:
  bool fail(std::uint32_t line, const char* why) {
    recording_.fault = why;
    recording_.fault_line = line;
    return false;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    for (std::size_t at = 0; at < taken.size(); ++at) {
      if (taken[at] == '\n' || (taken[at] == '\r' && !rest_.substr(at).starts_with("\r\n"))) ++line_;
    }
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip(std::string_view characters) { take(rest_.find_first_not_of(characters)); }

  bool read_value() {
    const std::uint32_t line = line_;
    if (!rest_.starts_with('{') && !rest_.starts_with('[')) return fail(line, "An event in JSON should start here.");
    std::string value(take(size_of_value(rest_)));
    if (!is_event(value)) return fail(line, "The event that starts here is not whole, valid JSON.");
    std::ranges::replace_if(value, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    recording_.events.push_back({line, value + '\n'});
    return true;
  }

  void read_array() {
    take(1);
    for (skip(spaces); !rest_.starts_with(']'); skip(" \t\r\n,")) {
      if (rest_.empty()) return void(fail(line_, "The array is never closed."));
      if (!read_value()) return;
    }
    take(1);
    skip(spaces);
    if (!rest_.empty()) fail(line_, "Nothing should follow the array.");
  }

  // Copying may have added blank lines, or lost the last one. So a blank line ends an event only once it has data.
  void read_server_sent_events() {
    std::string event;
    std::uint32_t data_line = 0;
    while (!rest_.empty() || data_line != 0) {
      skip(" \t");
      const std::uint32_t number = line_;
      const std::string_view line = take(rest_.find_first_of("\r\n"));
      take(rest_.starts_with("\r\n") ? 2 : 1);
      if (line.empty()) {
        if (data_line != 0 && !add_event(std::exchange(data_line, 0), std::exchange(event, {}) + '\n')) return;
        continue;
      }
      static constexpr const char* fields[] = {"data", "event", "id", "retry", ""};
      const std::size_t field = index_in(fields, line.substr(0, line.find(':')));
      if (field == std::size(fields))
        return void(fail(number, "This is neither JSON nor a line of a server-sent event."));
      if (field == 0 && data_line == 0) data_line = number;
      event += concat({line, "\n"});
    }
  }

  bool add_event(std::uint32_t line, std::string framed) {
    Framer framer(framed.size());
    std::string_view bytes = framed;
    Frame frame;
    framer.next(bytes, frame);
    // A named event, such as a ping or an error, may hold plain words.
    const bool is_words = frame.data.empty() || (!frame.name.empty() && frame.data.find_first_of("{[") != 0);
    if (!is_words && !is_event(frame.data)) return fail(line, "This event's data is not whole, valid JSON.");
    recording_.events.push_back({line, std::move(framed)});
    return true;
  }

  std::string_view rest_;
  std::uint32_t line_ = 1;
  Recording recording_;
};

}  // namespace

Recording read_recording(std::string_view text) { return Reader(text).read(); }

std::uint32_t line_of_json_fault(std::string_view text) {
  PartialJson json;
  for (std::uint32_t line = 1;; ++line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos || text.find_first_not_of(spaces, end) == std::string_view::npos) return line;
    if (!json.append(text.substr(0, end + 1), json_depth_ceiling) || json.is_text()) return line;
    text.remove_prefix(end + 1);
  }
}

std::string guess_protocol(const Recording& recording) {
  const auto sample = std::span(recording.events).first(std::min(recording.events.size(), events_to_guess_from));
  std::string best;
  // The protocol that understands the most events wins. Of two that tie, the one that makes more transitions does.
  std::tuple<std::size_t, std::size_t> best_score{0, 0};
  for (const char* name : built_protocols()) {
    Engine engine(Json().set("protocol", name).dump());
    const State& state = engine.state();
    std::size_t understood = 0;
    for (const Recording::Event& event : sample) {
      const std::size_t diagnostics = state.diagnostics.size();
      engine.feed(0, event.framed, 0);
      if (state.diagnostics.size() == diagnostics) ++understood;
    }
    const std::tuple score(understood, state.transitions.size());
    // Events that all wait for an earlier one change no status, but only their own protocol would hold them back.
    const bool made_sense = state.run.status != RunStatus::waiting || state.connection == ConnectionStatus::gap;
    if (!made_sense || score <= best_score) continue;
    best = name;
    best_score = score;
  }
  return best;
}

}  // namespace runglass
