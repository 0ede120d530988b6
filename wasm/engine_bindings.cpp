// web/wasm/conversation.ts is the other side.
#include <emscripten/bind.h>
#include <emscripten/em_js.h>
#include <emscripten/heap.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/engine.hpp"
#include "heap.hpp"

// Every frame and every request passes here. Calling a function through embind would copy the text and scan it twice.
EM_JS_DEPS(results, "$UTF8ToString");
EM_JS(void, receive, (const char* text, std::size_t size), { Module["receive"](UTF8ToString(text, size)); });

namespace {

EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);

// Embind would copy a chunk twice, so the page writes it here instead.
std::array<char, 65536> inbox;

Bytes inbox_view() {
  return Bytes(
      emscripten::val(emscripten::typed_memory_view(inbox.size(), reinterpret_cast<std::uint8_t*>(inbox.data()))));
}

std::size_t memory_size() { return emscripten_get_heap_size(); }

// Each piece starts with a space that is no part of it, since decoding would drop a byte-order mark that came first.
void send(std::string_view text) {
  while (!text.empty()) {
    std::string_view piece = runglass::utf8::prefix(text, runglass::Buffer::drained_size);
    if (piece.empty()) piece = text;
    const std::string spaced = runglass::concat({" ", piece});
    receive(spaced.data(), spaced.size());
    text.remove_prefix(piece.size());
  }
}

// An engine with the one view that its JavaScript store follows, and a count of the memory that the two hold.
//
// A thread can be hundreds of megabytes long, and embind copies each string that crosses. So long texts cross in
// pieces: an input through `stage`, and every result through `receive`.
class Conversation {
 public:
  // Holds the next piece of the text that `open`, `dispatch` or `load` will end.
  void stage(const std::string& piece) {
    measured([&] { staged_.push_back(piece); });
  }

  void open(const std::string& options) {
    measured([&] {
      engine_ = std::make_unique<runglass::Engine>(after_staged(options));
      engine_->drain_long_results(send);
    });
  }

  std::string fault() const { return engine_->fault(); }

  void feed(runglass::EffectId request, std::size_t size, double now) {
    engine_->report_memory(memory_);
    measured([&] { send(engine_->feed(request, {inbox.data(), size}, now)); });
  }
  void dispatch(const std::string& action, double now) {
    engine_->report_memory(memory_);
    measured([&] { send(engine_->dispatch(after_staged(action), now)); });
  }
  void load(const std::string& entry) {
    engine_->report_memory(memory_);
    measured([&] { engine_->load(after_staged(entry)); });
  }
  void pull() {
    measured([&] { send(engine_->pull(view_)); });
  }
  void save(bool whole) {
    measured([&] { send(engine_->save(whole)); });
  }
  void copy() {
    measured([&] { send(engine_->copy()); });
  }
  void transitions() const { send(engine_->transitions()); }
  std::size_t memory() const { return memory_; }

 private:
  // Calls never overlap, so all that the heap gains or loses during one belongs to this conversation.
  template <typename Work>
  void measured(Work work) {
    const std::size_t before = heap_bytes_in_use();
    work();
    memory_ += heap_bytes_in_use() - before;
  }

  std::string after_staged(const std::string& last) {
    std::size_t size = last.size();
    for (const std::string& piece : staged_) size += piece.size();
    std::string text;
    text.reserve(size);
    for (const std::string& piece : std::exchange(staged_, {})) text += piece;
    text += last;
    return text;
  }

  std::vector<std::string> staged_;
  std::unique_ptr<runglass::Engine> engine_;
  runglass::View view_;
  std::size_t memory_ = 0;
};

}  // namespace

EMSCRIPTEN_BINDINGS(engine) {
  emscripten::register_type<Bytes>("Uint8Array");
  emscripten::function("inbox", &inbox_view);
  emscripten::function("memorySize", &memory_size);
  emscripten::function("canStore", &runglass::Engine::can_store);
  emscripten::class_<Conversation>("Conversation")
      .constructor<>()
      .function("stage(piece)", &Conversation::stage)
      .function("open(options)", &Conversation::open)
      .function("fault", &Conversation::fault)
      .function("feed(request, size, now)", &Conversation::feed)
      .function("dispatch(action, now)", &Conversation::dispatch)
      .function("load(entry)", &Conversation::load)
      .function("pull", &Conversation::pull)
      .function("save(whole)", &Conversation::save)
      .function("copy", &Conversation::copy)
      .function("transitions", &Conversation::transitions)
      .function("memory", &Conversation::memory);
}
