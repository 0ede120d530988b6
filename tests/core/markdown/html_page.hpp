#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace runglass::markdown {

// Reads the HTML that the core writes, which is always well formed, so that a case can ask about it with a selector.
class HtmlPage {
 public:
  explicit HtmlPage(std::string_view html) {
    int parent = none;
    int previous = none;
    while (!html.empty()) {
      if (html.front() != '<') {
        text_ += take_character(html);
        continue;
      }
      const std::string tag(html.substr(1, html.find('>') - 1));
      html.remove_prefix(tag.size() + 2);
      if (tag.front() == '/') {
        previous = parent;
        parent = elements_.at(parent).parent;
        continue;
      }
      const std::string name = tag.substr(0, tag.find(' '));
      elements_.push_back({name, unescaped(tag.substr(name.size())), parent, previous});
      previous = static_cast<int>(elements_.size()) - 1;
      if (!tag.ends_with('/') && name != std::string_view("input")) parent = std::exchange(previous, none);
    }
  }

  // As the DOM's `textContent`.
  const std::string& text() const { return text_; }

  // A selector is made of `tag`, `.class`, `tag[name]`, `tag[name="value"]` and `tag:nth-child(n)`, with a space,
  // ` > `, ` + ` or ` ~ ` between them.
  std::size_t count(const std::string& selector) const {
    std::vector<std::string> steps;
    std::istringstream words(selector);
    for (std::string word; words >> word;) steps.push_back(word);
    std::size_t found = 0;
    for (std::size_t index = 0; index < elements_.size(); ++index)
      found += matches(static_cast<int>(index), steps) ? 1 : 0;
    return found;
  }

 private:
  static constexpr int none = -1;

  struct Element {
    std::string name;
    std::string attributes;
    int parent;
    int previous;  // The sibling before it.
  };

  static char take_character(std::string_view& html) {
    using Entity = std::pair<std::string_view, char>;
    for (const auto& [entity, meaning] : {Entity{"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&amp;", '&'}}) {
      if (!html.starts_with(entity)) continue;
      html.remove_prefix(entity.size());
      return meaning;
    }
    const char first = html.front();
    html.remove_prefix(1);
    return first;
  }

  static std::string unescaped(std::string_view html) {
    std::string text;
    while (!html.empty()) text += take_character(html);
    return text;
  }

  bool is(const Element& element, const std::string& step) const {
    const auto has = [&](const std::string& part) { return element.attributes.find(part) != std::string::npos; };
    if (step.front() == '.') return has(" class=\"" + step.substr(1) + '"') || has(" class=\"" + step.substr(1) + ' ');
    const std::size_t end = step.find_first_of("[:");
    if (end != 0 && step.substr(0, end) != element.name) return false;
    if (end == std::string::npos) return true;
    if (step[end] == ':') {
      int place = 1;
      for (int before = element.previous; before != none; before = elements_[before].previous) ++place;
      return step.substr(end) == ":nth-child(" + std::to_string(place) + ')';
    }
    std::string attribute = step.substr(end + 1, step.size() - end - 2);
    const std::size_t equals = attribute.find('=');
    if (equals != std::string::npos && !attribute.ends_with('"')) attribute.insert(equals + 1, "\"") += '"';
    return has(' ' + attribute);
  }

  bool matches(int index, std::vector<std::string> steps) const {
    if (index == none || !is(elements_[index], steps.back())) return false;
    steps.pop_back();
    if (steps.empty()) return true;
    const char combinator = steps.back().size() == 1 ? steps.back().front() : ' ';
    if (std::string_view(">+~").find(combinator) != std::string_view::npos) steps.pop_back();
    const auto next = combinator == '+' || combinator == '~' ? &Element::previous : &Element::parent;
    for (int other = elements_[index].*next; other != none; other = elements_[other].*next) {
      if (matches(other, steps)) return true;
      if (combinator == '+' || combinator == '>') break;
    }
    return false;
  }

  std::vector<Element> elements_;
  std::string text_;
};

}  // namespace runglass::markdown
