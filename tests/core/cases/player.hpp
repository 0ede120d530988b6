#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "support/page.hpp"
#include "support/speaker.hpp"

namespace runglass::test {

// Carries out the steps of one case. README.md lists them.
class Player {
 public:
  explicit Player(std::string protocol);

  void play(std::string_view step);
  // The checks that end every case.
  void finish();

 private:
  // A value that may only grow, until it is `whole`.
  struct Watch {
    std::string path;
    Json whole;
    Json latest;
  };

  // player.cpp: the user, the page and the checks.
  Page& page();
  void open(const std::vector<std::string>& stored);
  void play_clause(std::string_view verb, const Json& words);
  void remember(std::string_view name, const Json& value);
  void act(const Json& words);
  void answer_effect(std::string_view verb, const Json& words);
  void wait_for_request();
  void expect(const Json& words);
  void after_input(const Json& effects);
  void answer_unasked(const Json& effect);

  // player_values.cpp: what a path can name.
  Json value_of(std::string_view path);
  Json root_value(std::string_view name);
  Json resolved(const Json& value);
  Json requests();

  // player_server.cpp: the server and the network.
  void serve(const Json& clauses);
  void serve_clause(const Json& words);
  void prepare(const Json& clauses);
  std::vector<std::string> frames_of(const Json& words);
  void set_network(const Json& words);
  void begin_response(double status, const Json& headers);
  void deliver(std::string bytes);
  void end_response(std::uint32_t request, const Json& error);

  std::string protocol_;
  Json options_;
  std::unique_ptr<Page> page_;
  Json remembered_ = Json::object();
  std::map<std::string, Json> standing_answers_;  // By the type of effect.
  std::vector<Watch> watches_;
  int checks_ = 0;

  Speaker speaker_;
  std::uint32_t target_ = 0;  // The request that the current `server` step answers.
  std::set<std::uint32_t> begun_;
  std::set<std::uint32_t> ended_;
  std::string numbering_;
  std::uint32_t next_number_ = 1;
  std::size_t chunk_size_ = std::string::npos;
  std::vector<std::pair<std::string, std::string>> rewrites_;
};

}  // namespace runglass::test
