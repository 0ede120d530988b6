#include <gtest/gtest.h>

#include <charconv>

#include "base/json_parse.hpp"
#include "cases/matching.hpp"
#include "cases/player.hpp"

namespace runglass::test {
namespace {

// `%E9` stands for that byte, which a JSON string could not hold.
std::string bytes_of(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const std::string digits(text[at] == '%' ? text.substr(at + 1, 2) : "");
    const char* const end = digits.c_str() + digits.size();
    const bool is_escape = digits.size() == 2 && std::from_chars(digits.c_str(), end, byte, 16).ptr == end;
    bytes += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return bytes;
}

Json clause(const char* word, const Json& argument = {}) {
  Json words = Json::array().push(Json::of_string(word));
  return argument.present() ? words.push(argument) : words;
}

std::vector<Json> letters_of(std::string_view text) {
  std::vector<Json> letters;
  for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) ++end;
    letters.push_back(Json::of_string(text.substr(start, end - start)));
  }
  return letters;
}

}  // namespace

void Player::serve(const Json& clauses) {
  target_ = requests().back()["id"].count();
  for (const Json& words : clauses) serve_clause(resolved(words));
}

void Player::serve_clause(const Json& words) {
  const std::string_view word = words.at(0).string();
  const Json& first = words.at(1);
  if (word == "to") {
    target_ = value_of("requests." + first.text() + ".id").count();
    ASSERT_NE(target_, 0U) << "There is no such request.";
  } else if (word == "head") {
    begin_response(first.number(), words.at(2));
  } else if (word == "refuse") {
    begin_response(first.number(), words.at(3));
    deliver(bytes_of(words.at(2).string()));
    end_response(target_, {});
  } else if (word == "end") {
    deliver({});
    end_response(target_, {});
  } else if (word == "cut") {
    end_response(target_, Json::of_string("network error"));
  } else if (word == "bytes") {
    deliver(bytes_of(first.string()));
  } else if (word == "deliver") {
    if (first.is_string()) deliver(first.text());
    for (const Json& frame : first) deliver(frame.text());
  } else if (word == "half") {
    deliver(std::string(first.string().substr(0, first.string().size() - 12)));
  } else if (word == "answer") {
    for (const Json& each :
         {clause("start", words.at(2)), clause("wholeText", first), clause("finish"), clause("end")}) {
      serve_clause(each);
    }
  } else {
    for (const std::string& frame : frames_of(words)) deliver(frame);
  }
}

void Player::prepare(const Json& clauses) {
  Json frames = Json::array();
  for (const Json& words : clauses) {
    const Json events = &words == clauses.begin() ? value_at(words, "1:") : words;
    for (const std::string& frame : frames_of(resolved(events))) frames.push(Json::of_string(frame));
  }
  remembered_.put(clauses.at(0).at(0).string(), std::move(frames));
}

std::vector<std::string> Player::frames_of(const Json& words) {
  const std::string_view word = words.at(0).string();
  const bool adds_fields = words.size() > 2 && words.at(words.size() - 2).string() == "with";
  Json events = Json::array();
  if (words.at(0).is_object() || word == "[DONE]") {
    events = words;
  } else if (words.at(0).is_array()) {
    events = words.at(0);
  } else if (word == "letters") {
    for (const Json& letter : letters_of(words.back().string())) {
      for (const Json& event : speaker_.say(words.at(1).string(), value_at(words, "2:-1").push(letter)))
        events.push(event);
    }
  } else {
    events = speaker_.say(word, value_at(words, adds_fields ? "1:-2" : "1:"));
    EXPECT_TRUE(events.present()) << protocol_ << " has no event for " << word << ".";
    if (adds_fields && events.size() > 0) events.edit(0).merge(words.back(), false);
  }
  std::vector<std::string> frames;
  for (Json event : events) {
    if (numbering_ == "sequence") event.set_number("sequence", next_number_);
    frames.push_back(speaker_.frame(event, numbering_ == "ids" ? std::to_string(next_number_) : ""));
    ++next_number_;
  }
  return frames;
}

void Player::set_network(const Json& words) {
  const std::string_view setting = words.at(0).string();
  if (setting == "ids" || setting == "sequence" || setting == "unnumbered") {
    numbering_ = setting;
    next_number_ = words.at(1).count(1);
  } else if (setting == "chunks") {
    chunk_size_ = words.at(1).count(1);
  } else {
    ASSERT_EQ(setting, "rewrites") << "The network has no such setting.";
    rewrites_.emplace_back(bytes_of(words.at(1).string()), bytes_of(words.at(2).string()));
  }
}

void Player::begin_response(double status, const Json& headers) {
  if (target_ == 0 || ended_.contains(target_) || !begun_.insert(target_).second) return;
  page().dispatch(
      Json::typed("response").set_number("id", target_).set_number("status", status).set("headers", headers));
}

void Player::deliver(std::string bytes) {
  begin_response(200, Json().set("content-type", "text/event-stream"));
  for (const auto& [from, to] : rewrites_) {
    for (std::size_t at = 0; (at = bytes.find(from, at)) != std::string::npos; at += to.size()) {
      bytes.replace(at, from.size(), to);
    }
  }
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(std::min(chunk_size_, rest.size()))) {
    page().feed(rest.substr(0, chunk_size_), target_);
  }
}

void Player::end_response(std::uint32_t request, const Json& error) {
  if (request != 0 && !ended_.insert(request).second) return;
  page().dispatch(Json::typed("end").set_number("id", request).set("error", error));
}

}  // namespace runglass::test
