#include "base/json_patch.hpp"

#include <algorithm>
#include <utility>

namespace runglass {
namespace {

constexpr std::size_t no_index = SIZE_MAX;

// Takes the first step off a JSON Pointer that is not empty.
std::string take_step(std::string_view& pointer) {
  std::string step;
  for (pointer.remove_prefix(1); !pointer.empty() && pointer.front() != '/'; pointer.remove_prefix(1)) {
    if (pointer.starts_with("~0") || pointer.starts_with("~1")) {
      pointer.remove_prefix(1);
      step += pointer.front() == '0' ? '~' : '/';
    } else {
      step += pointer.front();
    }
  }
  return step;
}

// An index of size() is where a new child would go.
std::size_t index_of(const Json& parent, std::string_view step) {
  if (parent.is_object()) return parent.find(step);
  if (!parent.is_array() || step.empty() || step.size() > 9 || (step.size() > 1 && step[0] == '0')) return no_index;
  if (step == "-") return parent.size();
  std::size_t index = 0;
  for (const char digit : step) {
    if (digit < '0' || digit > '9') return no_index;
    index = index * 10 + static_cast<std::size_t>(digit - '0');
  }
  return index <= parent.size() ? index : no_index;
}

std::size_t depth_of(const Json& value) {
  std::size_t deepest = 0;
  for (const Json& child : value) deepest = std::max(deepest, depth_of(child));
  return value.is_array() || value.is_object() ? deepest + 1 : 0;
}

// Changes the document in place and notes how to undo it, so that work follows the patch, not the document.
class Patcher {
 public:
  Patcher(Json document, std::size_t depth_max, std::size_t copy_room) : depth_max_(depth_max), copy_room_(copy_room) {
    holder_.push(std::move(document));
  }

  bool apply(const Json& operation) {
    const std::string_view path = operation.string("path");
    if (!operation["path"].is_string()) return false;
    if (operation.is("op", "remove")) return !path.empty() && remove(path);
    if (operation.is("op", "test")) return read(path).present() && read(path) == operation["value"];
    if (operation.is("op", "add")) return write(path, operation["value"], true);
    if (operation.is("op", "replace")) return read(path).present() && write(path, operation["value"], false);
    if (!operation["from"].is_string()) return false;
    const std::string_view from = operation.string("from");
    if (!read(from).present()) return false;
    if (operation.is("op", "move")) return from == path || move(from, path);
    return operation.is("op", "copy") && copy(from, path);
  }

  void roll_back() {
    Json taken_back;
    for (std::size_t index = changes_.size(); index-- > 0;) {
      Change& change = changes_[index];
      const Place place = locate(change.path);
      if (change.added) taken_back = place.parent->remove(change.index);
      if (change.moved) change.old = std::exchange(taken_back, {});
      if (change.old.present()) place.parent->insert(change.index, place.key, std::move(change.old));
    }
  }

  PatchResult failure() const { return {too_large_ ? PatchStatus::too_large : PatchStatus::invalid}; }

  PatchResult success() const {
    PatchResult result{PatchStatus::applied, copied_};
    for (const Change& change : changes_) result.dropped += change.old.present() ? change.old.weight() : 0;
    return result;
  }

  Json take_document() { return holder_.remove(0); }

 private:
  struct Place {
    Json* parent;
    std::size_t index;
    std::string key;
    std::size_t depth;
  };
  struct Change {
    std::string_view path;
    std::size_t index;
    bool added;
    Json old;
    bool moved = false;  // What stood here is not in `old`: the next addition put it elsewhere.
  };

  Place locate(std::string_view pointer) {
    Place place{&holder_, pointer.empty() || pointer.front() == '/' ? 0 : no_index, {}, 0};
    while (!pointer.empty()) {
      if (place.index >= place.parent->size()) return {&holder_, no_index, {}, 0};
      place.parent = &place.parent->edit(place.index);
      place.key = take_step(pointer);
      place.index = index_of(*place.parent, place.key);
      ++place.depth;
    }
    return place;
  }

  const Json& read(std::string_view pointer) {
    const Place place = locate(pointer);
    return place.parent->at(place.index);
  }

  bool remove(std::string_view pointer) {
    const Place place = locate(pointer);
    if (place.index >= place.parent->size()) return false;
    // No earlier member of the same name may come to light.
    for (std::size_t index = place.index; index < place.parent->size(); index = place.parent->find(place.key)) {
      changes_.push_back({pointer, index, false, place.parent->remove(index)});
    }
    return true;
  }

  // The value is never copied, or a patch of many moves would hold it many times over.
  bool move(std::string_view from, std::string_view to) {
    const std::size_t removal = changes_.size();
    const std::size_t old_depth = locate(from).depth;
    remove(from);
    const Place place = locate(to);
    if (place.index == no_index || (place.depth > old_depth && !fits(place, changes_[removal].old))) return false;
    changes_[removal].moved = true;
    put(to, place, std::exchange(changes_[removal].old, {}), true);
    return true;
  }

  // The copy shares no text with the original, so that the memory in use tells how large the document has become.
  bool copy(std::string_view from, std::string_view to) {
    const Json& original = read(from);
    copied_ += original.weight();
    too_large_ = copied_ > copy_room_;
    return !too_large_ && write(to, original.unshared(), true);
  }

  bool fits(const Place& place, const Json& value) const { return place.depth + depth_of(value) <= depth_max_; }

  bool write(std::string_view pointer, Json value, bool inserts) {
    const Place place = locate(pointer);
    if (place.index == no_index || !value.present() || !fits(place, value)) return false;
    put(pointer, place, std::move(value), inserts);
    return true;
  }

  void put(std::string_view pointer, const Place& place, Json value, bool inserts) {
    Json& parent = *place.parent;
    const bool replaces = place.index < parent.size() && (!inserts || parent.is_object() || pointer.empty());
    changes_.push_back({pointer, place.index, true, {}});
    if (replaces) {
      changes_.back().old = parent.replace(place.index, std::move(value));
    } else {
      parent.insert(place.index, place.key, std::move(value));
    }
  }

  Json holder_;  // An array of the document alone, which gives the root a parent too.
  std::size_t depth_max_;
  std::size_t copy_room_;
  std::size_t copied_ = 0;
  bool too_large_ = false;
  std::vector<Change> changes_;
};

}  // namespace

Json appending(const Json& item) { return std::move(Json().set("op", "add").set("path", "/-").set("value", item)); }

PatchResult apply_json_patch(Json& document, const Json& patch, std::size_t depth_max, std::size_t copy_room) {
  Patcher patcher(std::move(document), depth_max, copy_room);
  bool applied = patch.is_array();
  for (const Json& operation : patch) applied = applied && patcher.apply(operation);
  if (!applied) patcher.roll_back();
  document = patcher.take_document();
  return applied ? patcher.success() : patcher.failure();
}

}  // namespace runglass
