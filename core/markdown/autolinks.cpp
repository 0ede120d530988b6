#include <utility>

#include "base/utf8.hpp"
#include "markdown/characters.hpp"
#include "markdown/inline_scanner.hpp"

namespace runglass::markdown {
namespace {

using Role = Mark::Role;

constexpr Offset domain_size_max = 255;
constexpr Offset mailbox_size_max = 64;

// The end of the names at `from`, less any dots after them.
Offset domain_end(Reader& reader, Offset from) {
  Offset end = from;
  while (end - from < domain_size_max &&
         (ascii::is_alphanumeric(reader.at(end)) || ascii::is_one_of(reader.at(end), "-_."))) {
    ++end;
  }
  while (end > from && reader.text[end - 1] == '.') --end;
  return end;
}

bool is_web_domain(std::string_view domain) {
  while (domain.ends_with('_')) domain.remove_suffix(1);
  int dots = 0;
  for (std::size_t index = domain.size(); index-- > 0 && dots < 2;) {
    if (domain[index] == '_') return false;
    if (domain[index] == '.') ++dots;
  }
  return !domain.empty() && domain.front() != '.';
}

bool is_email_address(Reader address) {
  while (ascii::is_alphanumeric(address.peek()) || ascii::is_one_of(address.peek(), ".!#$%&'*+/=?^_`{|}~-")) {
    ++address.position;
  }
  if (address.position == 0 || !address.take('@')) return false;
  do {
    if (!ascii::is_alphanumeric(address.peek())) return false;
    while (ascii::is_alphanumeric(address.peek()) || address.peek() == '-') ++address.position;
    if (address.text[address.position - 1] == '-') return false;
  } while (address.take('.'));
  return address.peek() == 0;
}

// Takes off what is more likely to belong to the sentence than to the URL.
Offset without_trailing_punctuation(std::string_view text, Span url) {
  int unopened = 0;
  for (const char c : url.of(text)) unopened += c == ')' ? 1 : c == '(' ? -1 : 0;
  for (;; --url.end) {
    const char last = text[url.end - 1];
    if (last == ';') {
      Offset name = url.end - 1;
      while (name > url.begin && ascii::is_alphanumeric(text[name - 1])) --name;
      if (name > url.begin && name < url.end - 1 && text[name - 1] == '&') url.end = name;
    } else if (last == ')' ? unopened-- <= 0 : !ascii::is_one_of(last, "?!.,:*_~'\"")) {
      return url.end;
    }
  }
}

}  // namespace

Offset InlineScanner::scan_angle_autolink(Offset at) {
  Span inside{at + 1, at + 1};
  while (!ascii::is_control_or_space(reader_.at(inside.end)) && !ascii::is_one_of(reader_.at(inside.end), "<>")) {
    ++inside.end;
  }
  const bool is_closed = reader_.at(inside.end) == '>';
  const bool is_unfinished = reader_.starved;
  reader_.starved = false;
  // Any other scheme is refused by the URL policy, and is likelier to be code, as in vector<std::string>.
  bool has_scheme = false;
  for (const char* scheme : {"http:", "https:", "mailto:", "tel:"}) {
    has_scheme = has_scheme || reader_.after_word(inside.begin, scheme) != 0;
  }
  const bool may_be_email = is_unfinished && inside.of(reader_.text).find('@') != std::string_view::npos;
  if (is_unfinished && (has_scheme || reader_.starved || may_be_email) && may_wait(at)) return hold(at);
  if (!is_closed || (!has_scheme && !is_email_address({inside.of(reader_.text)}))) return at + 1;
  return add_autolink({at, inside.end + 1}, inside, has_scheme ? Role::url : Role::email);
}

// `at` is the colon of "http://" or the dot of "www.".
Offset InlineScanner::scan_bare_url(Offset at) {
  const bool is_www = reader_.text[at] == '.';
  if (is_www && before(at) != 'w') return at + 1;
  const Offset lead = is_www ? 3 : ascii::lower(before(at)) == 's' ? 5 : 4;
  if (at < lead + (marks_.empty() ? from_ : marks_.back().at.end)) return at + 1;
  const Offset begin = at - lead;
  const Offset host = reader_.after_word(begin, is_www ? "www." : lead == 5 ? "https://" : "http://");
  const char previous = before(begin);
  const bool stands_apart = is_www
                                ? ascii::is_one_of(previous, " \t\n*_~([]") || (is_chat() && !ascii::is_ascii(previous))
                                : !ascii::is_letter(previous);
  if (host == 0 || !stands_apart) return at + 1;

  const Span domain{host, domain_end(reader_, host)};
  if (!is_web_domain(domain.of(reader_.text)) || !ascii::is_alphanumeric(reader_.text[host])) return at + 1;
  const bool has_port = is_chat() && reader_.at(domain.end) == ':';
  const Offset host_end = has_port ? reader_.after_any(domain.end + 1, "0123456789") : domain.end;
  const bool meets_prose =
      is_chat() && (is_cjk(character_at(reader_.text, host_end)) || ascii::is_one_of(reader_.at(host_end), "(,;'"));
  const Offset stop = meets_prose ? host_end : url_end(domain.end);
  const Span url{begin, without_trailing_punctuation(reader_.text, {host, stop})};
  return add_autolink(url, url, is_www ? Role::www : Role::url);
}

Offset InlineScanner::url_end(Offset from) {
  int open_brackets = 0;
  bool is_all_ascii = true;
  for (Offset end = from;; ++end) {
    const char c = reader_.at(end);
    if (ascii::is_control_or_space(c) || c == '<' || (c == ']' && !brackets_.empty())) return end;
    if (!is_chat()) continue;
    if (c == '`' || c == '"' || (c == '*' && reader_.at(end + 1) == '*')) return end;
    if (ascii::is_one_of(c, "([{")) ++open_brackets;
    if (ascii::is_one_of(c, ")]}") && open_brackets-- == 0) return end;
    if (ascii::is_ascii(c) || utf8::is_continuation(c)) continue;
    const char32_t character = character_at(reader_.text, end);
    // Korean and Japanese put a particle right after a word.
    const bool is_particle = is_hangul(character) || (character >= U'ぁ' && character <= U'ん');
    if (std::exchange(is_all_ascii, false) && is_particle && ascii::is_alphanumeric(before(end))) return end;
    if (is_whitespace(character) || is_control_mark(character) || (is_punctuation(character) && character != U'–'))
      return end;
  }
}

Offset InlineScanner::scan_bare_email(Offset at) {
  // The mailbox may take in underscores that have been marked as delimiters, and nothing else that has been marked.
  std::size_t kept = marks_.size();
  Offset begin = at;
  while (begin > from_ && at - begin < mailbox_size_max &&
         (ascii::is_alphanumeric(before(begin)) || ascii::is_one_of(before(begin), ".-_+"))) {
    if (kept > 0 && marks_[kept - 1].at.end == begin) {
      if (marks_[kept - 1].role != Role::literal) break;
      --kept;
    }
    --begin;
  }
  Span domain{at + 1, domain_end(reader_, at + 1)};
  for (; reader_.text[begin] == '_'; ++begin) {
    if (reader_.text[domain.end - 1] == '_') --domain.end;
  }
  const bool has_dot = domain.of(reader_.text).find('.') != std::string_view::npos;
  if (begin == at || !has_dot || !ascii::is_alphanumeric(before(domain.end)) || before(begin) == '/') return at + 1;

  while (!marks_.empty() && marks_.back().at.begin >= begin) marks_.pop_back();
  while (!delimiters_.empty() && delimiters_.back().mark >= marks_.size()) delimiters_.pop_back();
  return add_autolink({begin, domain.end}, {begin, domain.end}, Role::email);
}

Offset InlineScanner::add_autolink(Span at, Span inside, Role role) {
  Mark& link = add(at, role);
  link.inside = inside;
  link.pending = reader_.starved && at.begin == inside.begin;
  if (link.pending && may_wait(at.begin)) note_pending(at.begin);
  return at.end;
}

}  // namespace runglass::markdown
