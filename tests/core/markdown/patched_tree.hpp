#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_parse.hpp"
#include "base/utf8.hpp"
#include "markdown/stream.hpp"

namespace runglass::markdown {

// A plain twin of the DOM view. It throws on a patch that names a node it does not have.
class PatchedTree {
 public:
  void apply(std::string_view patches) {
    for (const Json& patch : parse_json(patches)) {
      const std::string_view name = patch.at(0).string();
      const std::uint32_t id = patch.at(1).count();
      if (name == "add") {
        nodes_.at(patch.at(2).count()).children.push_back(id);
        nodes_[id].parent = patch.at(2).count();
      }
      Element& node = nodes_.at(id);
      if (name == "add" || name == "set") describe(node, patch, name == "add" ? 3 : 2);
      if (name == "text") remove_units(node.text, patch.at(2).count());
      if (name == "text" || name == "code") node.text += patch.back().string();
      if (name == "remove") {
        std::erase(nodes_.at(node.parent).children, id);
        nodes_.erase(id);
      }
    }
  }

  std::string print(std::uint32_t id = 0) const {
    const Element& node = nodes_.at(id);
    std::string printed = "(" + node.description + node.text;
    for (const std::uint32_t child : node.children) printed += print(child);
    return printed + ")";
  }

 private:
  struct Element {
    std::uint32_t parent = 0;
    std::string description;
    std::string text;
    std::vector<std::uint32_t> children;
  };

  static void describe(Element& node, const Json& patch, std::size_t tag) {
    node.text = patch.at(tag + 1).string();
    node.description.clear();
    for (std::size_t index = tag; index < patch.size(); ++index) {
      if (index != tag + 1) node.description.append(patch.at(index).string()) += ' ';
    }
  }

  static void remove_units(std::string& text, std::int64_t units) {
    while (units > 0) {
      const char last = text.at(text.size() - 1);
      text.pop_back();
      if (!utf8::is_continuation(last)) units -= static_cast<unsigned char>(last) >= 0xF0 ? 2 : 1;
    }
  }

  std::map<std::uint32_t, Element> nodes_{{0, {}}};
};

struct Rendered {
  std::string html;
  std::string tree;

  bool operator==(const Rendered&) const = default;
};

// Streams valid UTF-8 in pieces of about `piece_size` bytes, with a frame after each.
inline Rendered stream_in_pieces(std::string_view text, std::size_t piece_size, const Options& options) {
  Stream stream(options);
  PatchedTree tree;
  while (!text.empty()) {
    std::size_t size = std::min(piece_size, text.size());
    while (size < text.size() && utf8::is_continuation(text[size])) ++size;
    stream.push(text.substr(0, size));
    text.remove_prefix(size);
    if (!text.empty()) tree.apply(stream.patches());
  }
  stream.end();
  tree.apply(stream.patches());
  return {std::string(stream.html()), tree.print()};
}

}  // namespace runglass::markdown
