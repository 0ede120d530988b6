// A model streams a secret a few characters at a time, so no single event shows it. To find it, the deltas of each text
// are joined again, the joined text is searched, and what is found is marked back in the deltas that it came from.
//
// This is done without a protocol's decoder, because a log is most wanted when its events are broken or unknown. Deltas
// are taken to belong together if their events have the same ids and type, and they stand in the same field.
#include "inspect/redactor.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "inspect/secrets.hpp"
#include "wire/framing.hpp"

namespace runglass {
namespace {

// The fields by which an event, in any protocol, names the text that it adds to.
struct Address {
  std::string type;
  std::string ids;
  double sequence = 0;
  bool has_identity = false;  // The event is numbered, so an equal one is a repeat of it.
};

Address address_of(std::string_view event) {
  static constexpr const char* id_keys[] = {"id", "toolCallId", "messageId", "runId", "item_id"};
  Address address;
  for (JsonWalk walk(event); walk.next();) {
    if (walk.kind() == JsonWalk::Kind::key) continue;
    const auto keys = walk.keys();
    const std::string& key = keys.back();
    const bool is_own = keys.size() == 2 || (keys.size() == 3 && keys[1] == "data");
    if (key == "index" || (is_own && index_in(id_keys, key) < std::size(id_keys)))
      address.ids += concat({walk.spelling(), " "});
    if (keys.size() != 2) continue;
    if (key == "type") address.type = walk.spelling();
    if (key == "sequence") address.sequence = parse_json(walk.spelling()).number();
    address.has_identity = address.has_identity || key == "sequence" || key == "eventId";
  }
  return address;
}

// Splits a server-sent event into its data and everything else. Each result has spaces where the other has text, so
// offsets into either are offsets into the event.
std::pair<std::string, std::string> split_off_data(std::string_view event) {
  std::string data(event.size(), ' ');
  std::string rest(event);
  for (std::size_t begin = 0, end = 0; begin < event.size(); begin = end + 1) {
    end = std::min(event.find_first_of("\r\n", begin), event.size());
    if (!event.substr(begin).starts_with("data:")) continue;
    const std::size_t size = end - begin - 5;
    data.replace(begin + 5, size, event.substr(begin + 5, size));
    rest.replace(begin + 5, size, size, ' ');
  }
  return {std::move(data), std::move(rest)};
}

// One search for the secrets in all documents and bodies, which stand end to end in `text`.
class Search {
 public:
  Search(std::string_view text, std::span<const Path> paths) : text_(text), paths_(paths), marks_(text.size()) {}

  void read_document(std::size_t at, std::size_t size) {
    marks_.take(SecretFields(text_.substr(at, size), paths_, 0).find(), at);
  }

  void read_body(std::size_t at, std::size_t size) {
    body_ = at;
    identified_.clear();
    Framer framer(std::numeric_limits<std::size_t>::max() / 2);
    std::string_view rest = text_.substr(at, size);
    // A server's error may be indented JSON. That is one document, and must not be read as an event on each line.
    if (const std::size_t first = rest.find_first_not_of(" \t\r\n");
        first != std::string_view::npos && rest.substr(first).starts_with("{\n")) {
      return read_document(at, size);
    }
    if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
    while (!rest.empty()) {
      std::string_view event = rest;
      Frame frame;
      if (!framer.next(rest, frame)) rest = {};
      event.remove_suffix(rest.size());
      read_event(event, framer.format() == Framer::Format::ndjson, !frame.id.empty());
    }
  }

  Marks finish() {
    for (auto& [ids, fields] : texts_) search_joined(fields);
    for (const Repeat& repeat : repeats_) marks_.repeat(repeat.first, repeat.size, repeat.again);
    return std::move(marks_);
  }

 private:
  struct Delta {
    std::size_t body;
    double sequence;
    std::string_view spelling;
  };
  struct Repeat {
    std::size_t first;
    std::size_t size;
    std::size_t again;
  };
  using Fields = std::map<std::string, std::vector<Delta>>;

  std::size_t place_of(std::string_view part) const { return static_cast<std::size_t>(part.data() - text_.data()); }

  void read_event(std::string_view event, bool is_json, bool has_id) {
    const std::size_t at = place_of(event);
    const auto [data, rest] = is_json ? std::pair{std::string(event), std::string()} : split_off_data(event);
    Address address = address_of(data);
    if (has_id || address.has_identity) {
      // A repeat adds nothing to its text. It gets the first event's marks, so a replay still knows it as a repeat.
      const auto [first, is_new] = identified_.emplace(event, at);
      if (!is_new) return repeats_.push_back({first->second, event.size(), at});
    }
    // Some protocols name the text only in its first delta.
    std::string& last_ids = ids_by_type_[address.type];
    if (!address.ids.empty()) last_ids = std::move(address.ids);
    Fields& fields = texts_[last_ids];
    // Ids may be used again, so a start event closes the text that had them before.
    if (address.type.ends_with("start") || address.type.ends_with("START")) search_joined(fields);

    std::vector<Fragment> fragments;
    marks_.take(SecretFields(data, paths_, 0).find(&fragments), at);
    marks_.take(SecretFields(rest, paths_, 0).find(), at);
    for (const auto& [begin, end, field] : fragments) {
      fields[concat({address.type, " ", field})].push_back({body_, address.sequence, event.substr(begin, end - begin)});
    }
  }

  void search_joined(Fields& fields) {
    for (auto& [field, deltas] : fields) {
      std::ranges::stable_sort(deltas, {}, [](const Delta& delta) { return std::tuple(delta.body, delta.sequence); });
      std::string whole;
      for (const Delta& delta : deltas) whole += search_alone(delta.spelling);
      const Marks found = SecretFields(whole, paths_, 1).find();
      std::size_t from = 0;
      for (const Delta& delta : deltas)
        from = mark_spelling(delta.spelling, place_of(delta.spelling), found, from, marks_);
    }
    fields.clear();
  }

  // What looks like a delta may be a whole value, so it is also searched by itself. This gives its unescaped text.
  std::string search_alone(std::string_view spelling) {
    std::string text = unescaped(spelling);
    const bool is_document = text.starts_with('{') && parse_json(text).present();
    Marks found = is_document ? SecretFields(text, paths_, 1).find() : Marks(text.size());
    mark_issued_keys(text, found);
    mark_spelling(spelling, place_of(spelling), found, 0, marks_);
    return text;
  }

  std::string_view text_;
  std::span<const Path> paths_;
  Marks marks_;
  std::size_t body_ = 0;
  std::map<std::string, Fields> texts_;  // The deltas that wait to be joined, by their events' ids.
  std::map<std::string, std::string> ids_by_type_;
  std::map<std::string_view, std::size_t> identified_;  // Where each numbered event of this body first stood.
  std::vector<Repeat> repeats_;
};

}  // namespace

void Redactor::add_path(std::string_view path) {
  Path& keys = paths_.emplace_back(1);
  for (const char c : path) {
    if (c == '.') {
      keys.emplace_back();
    } else {
      keys.back() += c;
    }
  }
}

void Redactor::add_document(std::string_view json) {
  pieces_.push_back({sources_.size(), 0, json.size()});
  sources_.push_back({false, 0, std::string(json)});
  // A page that does its own fetching may give every request the number 0. Then only `end` separates two bodies.
  if (parse_json(json).is("type", "end")) {
    std::erase_if(bodies_, [this](std::size_t body) { return sources_[body].request == 0; });
  }
}

void Redactor::add_chunk(std::uint32_t request, std::string_view bytes) {
  auto body = std::ranges::find(bodies_, request, [this](std::size_t index) { return sources_[index].request; });
  if (body == bodies_.end()) {
    body = bodies_.insert(bodies_.begin(), sources_.size());
    sources_.push_back({true, request, {}});
  }
  pieces_.push_back({*body, sources_[*body].bytes.size(), bytes.size()});
  sources_[*body].bytes += bytes;
}

std::string Redactor::redacted() const {
  std::string text;
  std::vector<std::size_t> starts;
  for (const Source& source : sources_) {
    starts.push_back(text.size());
    text += source.bytes;
  }
  Search search(text, paths_);
  for (std::size_t index = 0; index < sources_.size(); ++index) {
    if (const Source& source = sources_[index]; source.is_body) {
      search.read_body(starts[index], source.bytes.size());
    } else {
      search.read_document(starts[index], source.bytes.size());
    }
  }
  const std::string masked = search.finish().applied_to(text);
  std::string in_order;
  for (const Piece& piece : pieces_) in_order.append(masked, starts[piece.source] + piece.begin, piece.size);
  return in_order;
}

}  // namespace runglass
