#include "inspect/secret_fields.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "inspect/secrets.hpp"

namespace runglass {
namespace {

constexpr std::uint32_t nesting_max = 8;

// Where the protocols put a piece of text or of a call's arguments.
constexpr const char* streamed_keys[] = {
    "delta",   "inputTextDelta", "text",     "content",   "arguments",        "args",
    "refusal", "partial_json",   "thinking", "reasoning", "reasoning_content"};

// The members of these are named after tools and parameters, so `reset_password` there is no secret.
bool is_catalog(std::string_view key) { return key == "tools" || key == "properties"; }

}  // namespace

SecretFields::SecretFields(std::string_view text, std::span<const Path> paths, std::uint32_t nesting)
    : text_(text), paths_(paths), nesting_(nesting), walk_(text), marks_(text.size()) {}

Marks SecretFields::find(std::vector<Fragment>* fragments) {
  const std::size_t first = text_.find_first_not_of(" \t\r\n");
  const bool opens_as_json = first != std::string_view::npos && (text_[first] == '{' || text_[first] == '[');
  // JSON in a string is how some protocols carry a call's whole input or output.
  const auto names_whole = [](const Path& path) { return path.back() == "input" || path.back() == "output"; };
  levels_ = {{.secret = nesting_ > 0 && opens_as_json && std::ranges::any_of(paths_, names_whole)}};

  while (nesting_ < nesting_max && walk_.next()) {
    levels_.resize(walk_.keys().size(), Level(levels_.back()));
    if (walk_.kind() == JsonWalk::Kind::key) {
      enter_key();
      search_string();
    } else {
      read_value(fragments);
    }
  }
  if (!opens_as_json || walk_.met_prose() || nesting_ == nesting_max) mark_secrets(text_, marks_);
  return std::move(marks_);
}

void SecretFields::enter_key() {
  const auto keys = walk_.keys();
  // Outside an object, the key may be a quotation in prose, and nothing would mark the end of its value.
  if (keys.size() == 1) return;
  const std::string& key = keys.back();
  const Level& outer = levels_[keys.size() - 2];
  Level& level = levels_.back();
  level.in_history = outer.in_history || key == "messages";
  level.secret = outer.secret || (is_secret_name(key) && !is_catalog(keys[keys.size() - 2])) ||
                 (level.names_secret && key == "value") ||
                 std::ranges::any_of(paths_, [this](const Path& path) { return is_on(path); });
}

// A path may start at any depth. For JSON inside a string the outer keys are unknown, so the path's end is enough.
bool SecretFields::is_on(const Path& path) const {
  const auto keys = walk_.keys().subspan(1);
  if (keys.size() < path.size() && nesting_ == 0) return false;
  const auto [wanted, found] =
      std::mismatch(path.rbegin(), path.rend(), keys.rbegin(), keys.rend(),
                    [](const std::string& step, const std::string& key) { return step == "*" || step == key; });
  return wanted == path.rend() || found == keys.rend();
}

void SecretFields::read_value(std::vector<Fragment>* fragments) {
  const auto keys = walk_.keys();
  const std::string& key = keys.back();
  Level& level = levels_.back();
  if (walk_.kind() == JsonWalk::Kind::number) {
    if (!level.secret) return;
    marks_.hide(walk_.begin(), walk_.end(), ' ');
    marks_.hide(walk_.begin(), walk_.begin() + 1, '0');
  } else if (level.secret) {
    marks_.hide(walk_.begin(), walk_.end());
  } else if (fragments != nullptr && !level.in_history && index_in(streamed_keys, key) < std::size(streamed_keys)) {
    fragments->push_back({walk_.begin(), walk_.end(), concat({keys[keys.size() > 1 ? keys.size() - 2 : 0], ".", key})});
  } else {
    if (key == "name" || key == "key" || key == "path") level.names_secret = is_secret_name(walk_.spelling());
    search_string();
  }
}

void SecretFields::search_string() {
  const std::string text = unescaped(walk_.spelling());
  mark_spelling(walk_.spelling(), walk_.begin(), SecretFields(text, paths_, nesting_ + 1).find(), 0, marks_);
}

}  // namespace runglass
