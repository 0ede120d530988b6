#include "base/json_sequence.hpp"

#include <algorithm>

#include "base/byte_search.hpp"

namespace runglass {
namespace {

constexpr std::size_t compared_size_max = 2048;

// False if the token is not valid as it stands.
bool read_leaf(std::string_view token, bool plain, Json& out) {
  if (!plain) return parse_json(token, out, 0) == JsonParse::ok;
  if (token.front() == '"') {
    out.reset(Json::Kind::string, {token.data() + 1, token.size() - 2});
  } else {
    out.reset(Json::Kind::number, token);
  }
  return true;
}

}  // namespace

JsonParse JsonSequence::read(std::string_view text, std::size_t depth_max) {
  if (document_ == &long_document_) long_document_ = {};
  if (text.size() > compared_size_max) {
    document_ = &long_document_;
    return parse_json(text, long_document_, depth_max);
  }
  if (find_changes(*latest_, text) && apply_changes(*latest_, text)) return use(*latest_, text);
  for (Shape& shape : shapes_) {
    if (&shape != latest_ && find_changes(shape, text) && apply_changes(shape, text)) return use(shape, text);
  }

  Shape& oldest = *std::ranges::min_element(shapes_, {}, &Shape::last_used);
  oldest.leaves.clear();
  document_ = &oldest.document;
  if (const JsonParse result = parse_json(text, oldest.document, depth_max); result != JsonParse::ok) return result;
  std::size_t at = 0;
  find_leaves(oldest.document, text, at, oldest.leaves);
  return use(oldest, text);
}

JsonParse JsonSequence::use(Shape& shape, std::string_view text) {
  shape.text.clear();
  shape.text += text;
  shape.last_used = ++reads_;
  latest_ = &shape;
  document_ = &shape.document;
  return JsonParse::ok;
}

// Lists the leaves that differ. False if anything between the leaves differs too.
bool JsonSequence::find_changes(const Shape& shape, std::string_view text) {
  if (shape.leaves.empty()) return false;
  changes_.clear();
  const std::string_view old = shape.text;
  std::size_t difference = find_difference(old, 0, text, 0);  // A place in `old`.
  std::size_t shift = 0;  // From a place in `old` to the same place in `text`. It wraps around if `text` is shorter.
  for (std::size_t index = 0; index < shape.leaves.size(); ++index) {
    const Leaf& leaf = shape.leaves[index];
    if (difference < leaf.start) return false;
    if (difference > leaf.end) continue;
    const JsonToken token = json_token_at(text, leaf.start + shift);
    if (token.start == token.end) return false;
    changes_.push_back({index, token});
    shift = token.end - leaf.end;
    difference = find_difference(old, leaf.end, text, token.end);
  }
  return difference == old.size() && text.size() == old.size() + shift;
}

// False, and the shape is of no more use, if a new leaf cannot be read.
bool JsonSequence::apply_changes(Shape& shape, std::string_view text) {
  auto change = changes_.begin();
  std::size_t shift = 0;
  for (std::size_t index = 0; index < shape.leaves.size(); ++index) {
    Leaf& leaf = shape.leaves[index];
    leaf.start += shift;
    if (change != changes_.end() && change->leaf == index) {
      const JsonToken& token = (change++)->token;
      if (!read_leaf(token.in(text), token.plain, *leaf.value)) {
        shape.leaves.clear();
        return false;
      }
      shift = token.end - leaf.end;
    }
    leaf.end += shift;
  }
  return true;
}

// The document was read from the text, so both have the same keys, strings and numbers in the same order.
void JsonSequence::find_leaves(Json& value, std::string_view text, std::size_t& at, std::vector<Leaf>& leaves) {
  if (value.is_string() || value.is_number()) {
    const JsonToken token = next_json_token(text, at);
    leaves.push_back({&value, token.start, token.end});
    at = token.end;
  }
  for (std::size_t index = 0; index < value.size(); ++index) {
    if (value.is_object()) at = next_json_token(text, at).end;
    find_leaves(value.edit(index), text, at, leaves);
  }
}

}  // namespace runglass
