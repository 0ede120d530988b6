#include "inspect/secrets.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "base/ascii.hpp"

namespace runglass {
namespace {

using ascii::is_alphanumeric;
using ascii::is_blank;
using ascii::is_one_of;

struct Issuer {
  std::string_view prefix;
  std::size_t rest_min;  // With fewer characters after the prefix, it is more likely an ordinary word.
};

constexpr Issuer issuers[] = {
    {"sk-", 12},  {"sk_live_", 1}, {"sk_test_", 1}, {"rk_live_", 1}, {"whsec_", 1},      {"ghp_", 1},  {"gho_", 1},
    {"ghu_", 1},  {"ghs_", 1},     {"ghr_", 1},     {"glpat-", 1},   {"github_pat_", 1}, {"xoxb-", 1}, {"xoxp-", 1},
    {"xoxa-", 1}, {"xapp-", 8},    {"AKIA", 12},    {"ASIA", 16},    {"AIza", 12},       {"ya29.", 8}, {"hf_", 24},
    {"npm_", 30}, {"pypi-", 30},   {"gsk_", 12},    {"xai-", 24},    {"lsv2_", 12},      {"SG.", 20},  {"eyJ", 16},
};

constexpr std::size_t name_tail_size = 32;
constexpr std::size_t bearer_size_min = 8;
constexpr const char* quotes = "\"'`";

bool is_name_part(char c) { return is_alphanumeric(c) || c == '_' || c == '-'; }
bool is_in_line(char c) { return c != '\n' && c != '\r'; }
bool is_in_word(char c) { return !is_one_of(c, " \t\r\n\"'`"); }

template <typename Test>
std::size_t end_of_run(std::string_view text, std::size_t at, Test belongs) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// The end of a name in lower case, without its separators.
std::string folded(std::string_view name) {
  std::string letters;
  for (const char c : name.substr(name.size() - std::min(name.size(), name_tail_size))) {
    if (is_alphanumeric(c)) letters += ascii::lower(c);
  }
  return letters;
}

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  const std::string letters = folded(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return letters.ends_with(ending); });
}

// A dot belongs to a key, unless it ends the sentence.
std::size_t end_of_key(std::string_view text, std::size_t begin, const char* also) {
  std::size_t end = end_of_run(text, begin, [also](char c) { return is_name_part(c) || is_one_of(c, also); });
  while (end > begin && text[end - 1] == '.') --end;
  return end;
}

// Each `mark_` function below looks for one shape of secret at `at`. It gives the end of what it marked, or `at`.

std::size_t mark_issued_key(std::string_view text, std::size_t at, Marks& marks) {
  if (at > 0 && is_alphanumeric(text[at - 1])) return at;
  for (const auto& [prefix, rest_min] : issuers) {
    if (text[at] != prefix.front() || !text.substr(at).starts_with(prefix)) continue;
    const std::size_t begin = at + prefix.size();
    const std::size_t end = end_of_key(text, begin, ".");
    if (end - begin < rest_min) continue;
    marks.hide(begin, end);
    return end;
  }
  return at;
}

std::size_t mark_bearer(std::string_view text, std::size_t at, Marks& marks) {
  const std::string_view scheme = text.substr(at, 7);
  const bool basic = scheme.starts_with("Basic ");
  if (!basic && scheme != "Bearer " && scheme != "bearer ") return at;
  const std::size_t begin = end_of_run(text, at + 6, is_blank);
  const std::size_t end = end_of_key(text, begin, ".~+/=");
  if (end - begin < bearer_size_min) return at;
  const bool is_word = text.substr(begin + 1, end - begin - 1).find_first_not_of("abcdefghijklmnopqrstuvwxyz-") ==
                       std::string_view::npos;
  if (basic && is_word) return at;
  marks.hide(begin, end);
  return end;
}

std::size_t mark_private_key(std::string_view text, std::size_t at, Marks& marks) {
  const std::string_view rest = text.substr(at);
  if (!rest.starts_with("PRIVATE KEY-----") && !rest.starts_with("PRIVATE KEY BLOCK-----")) return at;
  const std::size_t begin = text.find("-----", at) + 5;
  const std::size_t end = std::min(text.find("-----END", begin), text.size());
  for (std::size_t index = begin; index < end; ++index) {
    if (is_in_line(text[index])) marks.hide(index, index + 1);
  }
  return std::min(text.find("KEY", end), text.size());
}

std::size_t mark_url_password(std::string_view text, std::size_t at, Marks& marks) {
  if (!text.substr(at).starts_with("://")) return at;
  const std::size_t begin = at + 3;
  const std::size_t end = end_of_run(text, begin, [](char c) { return is_in_word(c) && c != '/'; });
  const std::string_view authority = text.substr(begin, end - begin);
  const std::size_t colon = authority.find(':');
  const std::size_t sign = authority.rfind('@');
  if (sign == std::string_view::npos || colon > sign) return at;
  marks.hide(begin + colon + 1, begin + sign);
  return begin + sign;
}

// The name before a `:` or `=`, which may be quoted or in bold.
std::string_view name_before(std::string_view text, std::size_t end) {
  while (end > 0 && is_one_of(text[end - 1], " \t\"'`*")) --end;
  std::size_t begin = end;
  while (begin > 0 && end - begin < name_tail_size && (is_name_part(text[begin - 1]) || text[begin - 1] == ' '))
    --begin;
  return text.substr(begin, end - begin);
}

std::size_t mark_named_value(std::string_view text, std::size_t at, Marks& marks) {
  if (text[at] != ':' && text[at] != '=') return at;
  const std::string_view name = name_before(text, at);
  if (!is_secret_name(name)) return at;
  std::size_t begin = end_of_run(text, at + 1, [](char c) { return is_one_of(c, " \t*=>"); });
  if (begin == text.size() || is_one_of(text[begin], "{[")) return begin;
  std::size_t end = 0;
  if (const char quote = text[begin]; is_one_of(quote, quotes)) {
    bool escaped = false;
    end = end_of_run(text, ++begin, [&](char c) {
      const bool inside = is_in_line(c) && (escaped || c != quote);
      escaped = !escaped && c == '\\';
      return inside;
    });
  } else if (ends_with_any(name, {"authorization", "cookie"})) {
    end = end_of_run(text, begin, [](char c) { return is_in_word(c) || is_blank(c); });
  } else {
    end = end_of_run(text, begin, is_in_word);
  }
  marks.hide(begin, end);
  return end;
}

void mark_each(std::string_view text, Marks& marks, std::size_t (*mark)(std::string_view, std::size_t, Marks&)) {
  for (std::size_t at = 0; at < text.size();) at = std::max(at + 1, mark(text, at, marks));
}

}  // namespace

bool is_secret_name(std::string_view name) {
  return ends_with_any(
      name, {"authorization", "cookie", "password", "passwd", "passphrase", "secret", "secrets", "token", "apikey",
             "accesskey", "secretkey", "privatekey", "accountkey", "subscriptionkey", "credential", "credentials"});
}

void mark_issued_keys(std::string_view text, Marks& marks) { mark_each(text, marks, mark_issued_key); }

void mark_secrets(std::string_view text, Marks& marks) {
  for (const auto mark : {mark_issued_key, mark_bearer, mark_private_key, mark_url_password, mark_named_value}) {
    mark_each(text, marks, mark);
  }
}

}  // namespace runglass
