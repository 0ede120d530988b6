#include "cases/player.hpp"

#include <gtest/gtest.h>

#include "cases/case_file.hpp"
#include "cases/matching.hpp"
#include "data_cases.hpp"

namespace runglass::test {
namespace {

// The fields that the words after an action's name fill, in order.
std::vector<const char*> fields_of(std::string_view action) {
  if (action == "send") return {"text"};
  if (action == "edit") return {"messageId", "text"};
  if (action == "regenerate" || action == "switchBranch" || action == "giveFeedback") return {"messageId"};
  if (action == "sendQueued" || action == "removeQueued") return {"id"};
  if (action == "resolveOutcome") return {"toolCallId", "status"};
  return {"toolCallId", "reason"};
}

Json reply_of(std::string_view verb, const Json& value, const Json& more) {
  Json reply = Json::typed("reply").set(verb == "fail" ? "error" : "value", value);
  reply.merge(more, false);
  return reply;
}

}  // namespace

Player::Player(std::string protocol)
    : protocol_(std::move(protocol)), options_(Json().set("protocol", protocol_)), speaker_(protocol_) {}

void Player::play(std::string_view step) {
  const std::string_view verb = take_word(step);
  const Json clauses = read_clauses(step);
  ASSERT_TRUE(clauses.present()) << "This step has a value that is not JSON.";
  if (verb == "server") return serve(clauses);
  if (verb == "prepare") return prepare(clauses);
  for (const Json& words : clauses) play_clause(verb, resolved(words));
}

void Player::play_clause(std::string_view verb, const Json& words) {
  const Json& first = words.at(0);
  if (verb == "options") {
    options_.merge(first, false);
  } else if (verb == "user" || verb == "page") {
    act(words);
  } else if (verb == "expect") {
    expect(words);
  } else if (verb == "reply" || verb == "fail") {
    answer_effect(verb, words);
  } else if (verb == "always") {
    const bool is_silent = first.string() == "ignore";
    standing_answers_[words.at(1).text()] = is_silent ? Json() : reply_of(first.string(), words.at(2), words.at(3));
  } else if (verb == "wait") {
    first.is_number() ? page().wait(first.number()) : wait_for_request();
  } else if (verb == "sleep") {
    page().now += first.number();
  } else if (verb == "followUp") {
    page().send("Next");
    page().wait(1500);
  } else if (verb == "remember") {
    const Json value = value_of(words.at(1).string());
    const bool is_scaled = words.at(2).string() == "times";
    remember(first.string(), is_scaled ? Json::of_number(value.number() * words.at(3).number()) : value);
  } else if (verb == "read") {
    remember(first.string(), value_at(json_in(words.at(1).text()), words.at(2).string()));
  } else if (verb == "watch") {
    watches_.push_back({first.text(), words.at(1), {}});
  } else if (verb == "network") {
    set_network(words);
  } else if (verb == "open") {
    speaker_ = Speaker(protocol_);
    open(first.present() ? lines_in(first.text()) : std::vector<std::string>());
  } else if (verb == "save") {
    remembered_.set("entry", page().save());
  } else if (verb == "reload") {
    page().save();
    open(std::vector(page().entries()));
    page().press("lead");
  } else {
    FAIL() << "There is no step named " << verb << ".";
  }
}

void Player::remember(std::string_view name, const Json& value) {
  ASSERT_TRUE(value.present()) << "There is nothing to remember.";
  remembered_.put(name, value);
}

Page& Player::page() {
  if (page_ == nullptr) open({});
  return *page_;
}

void Player::open(const std::vector<std::string>& stored) {
  page_ = std::make_unique<Page>(options_, stored, page_ == nullptr ? Page::new_year_2027 : page_->now);
  ASSERT_EQ(page_->fault(), "");
  page_->after_input = [this](const Json& effects) { after_input(effects); };
  begun_.clear();
  ended_.clear();
}

void Player::act(const Json& words) {
  Json action = Json().set("type", words.at(0));
  const std::vector<const char*> fields = fields_of(words.at(0).string());
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words.at(index).is_object()) {
      action.merge(words.at(index), false);
    } else {
      ASSERT_LE(index, fields.size()) << "This action has too many words.";
      action.set(fields[index - 1], words.at(index));
    }
  }
  page().dispatch(action);
}

void Player::answer_effect(std::string_view verb, const Json& words) {
  const std::string path = words.at(0).text();
  const Json id = value_of(path + (path.find('.') == std::string::npos ? ".-1.id" : ".id"));
  ASSERT_TRUE(id.present()) << "There is no such effect.";
  page().dispatch(reply_of(verb, words.at(1), words.at(2)).set("id", id));
}

void Player::wait_for_request() {
  const std::size_t count = requests().size();
  const double began = page().now;
  while (requests().size() == count && page().now - began < 60'000) page().wait(250);
  ASSERT_GT(requests().size(), count) << "No request came within a minute.";
  remembered_.set_number("waited", requests().back()["at"].number() - began);
}

void Player::expect(const Json& words) {
  ASSERT_TRUE(words.size() == 2 || words.size() == 3) << "A check is a path, perhaps a comparison, and a value.";
  ++checks_;
  const std::string_view path = words.at(0).string();
  EXPECT_TRUE(compare(value_of(path), words.size() == 3 ? words.at(1).string() : "fits", words.back())) << path;
}

void Player::after_input(const Json& effects) {
  expect_honest(page().snapshot());
  for (Watch& watch : watches_) {
    Json value = value_of(watch.path);
    EXPECT_TRUE(is_start_of(watch.latest, value) && is_start_of(value, watch.whole))
        << watch.path << " went from " << watch.latest.dump() << " to " << value.dump();
    watch.latest = std::move(value);
  }
  for (const Json& effect : effects) answer_unasked(effect);
}

// What the shell and the server do without a step that says so.
void Player::answer_unasked(const Json& effect) {
  if (effect.is("type", "fetch")) speaker_.hear(effect["body"]);
  if (const auto standing = standing_answers_.find(effect["type"].text()); standing != standing_answers_.end()) {
    if (standing->second.present()) page().dispatch(Json(standing->second).set("id", effect["id"]));
  } else if (effect.is("type", "call") && effect.string("path").ends_with("/state")) {
    const Json state = Json().set("values", Json().set("messages", speaker_.thread()));
    page().dispatch(reply_of("reply", state, {}).set("id", effect["id"]));
  }
  for (const Json& request : effect.is("type", "abort") ? requests() : Json()) {
    if (request["id"] == effect["id"]) end_response(effect["id"].count(), Json::of_string("Aborted"));
  }
}

void Player::finish() {
  EXPECT_GT(checks_, 0) << "The case expects nothing.";
  EXPECT_TRUE(compare(page().snapshot(), "is", page().fresh_snapshot())) << "The patches do not add up to the state.";
}

}  // namespace runglass::test
