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

  // A selector is made of `tag`, `.class`, `tag[name]` and `tag[name="value"]`, with a space or ` + ` between them.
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

  static bool is(const Element& element, const std::string& step) {
    const auto has = [&](const std::string& part) { return element.attributes.find(part) != std::string::npos; };
    if (step.front() == '.') return has(" class=\"" + step.substr(1) + '"') || has(" class=\"" + step.substr(1) + ' ');
    const std::size_t bracket = step.find('[');
    if (step.substr(0, bracket) != element.name) return false;
    return bracket == std::string::npos || has(' ' + step.substr(bracket + 1, step.size() - bracket - 2));
  }

  bool matches(int index, std::vector<std::string> steps) const {
    if (index == none || !is(elements_[index], steps.back())) return false;
    steps.pop_back();
    if (steps.empty()) return true;
    if (steps.back().front() == '+') return matches(elements_[index].previous, {steps.begin(), steps.end() - 1});
    for (int above = elements_[index].parent; above != none; above = elements_[above].parent) {
      if (matches(above, steps)) return true;
    }
    return false;
  }

  std::vector<Element> elements_;
  std::string text_;
};

}  // namespace runglass::markdown
