#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "connection/phases.hpp"
#include "connection/stream_reader.hpp"
#include "events/reports.hpp"
#include "wire/protocol.hpp"

namespace runglass {

// The HTTP side of a conversation: it posts what is due, reads the answer, and reconnects when that breaks.
//
// Three things are easy to confuse here. A run is one turn of the conversation, and the reducer owns it. A response is
// the server's answer to one POST, and a run has several if it stops for approvals or page tools. A body is one stretch
// of bytes from the page, and a response has several if it has to be resumed. The `StreamReader` lasts as long as a
// response, which is how each event counts once across bodies. The `Phase` follows the body.
//
// A body that ends is not a run that ends: only a final event is. So when a body is over and the run still expects
// more, the connection asks how the run stands, or backs off and resumes it, or else reports it lost. It never posts
// anything a second time by itself, since a POST may have had an effect.
//
// It reads the state but never writes it: all that it learns goes through the functions of core/thread.
class Connection {
 public:
  Connection(State& state, Protocol& protocol);

  void on_response(const report::Response& response);
  void feed(EffectId id, std::string_view bytes);
  void on_loading(const report::Loading& loading);
  void end(const report::End& end);
  // Takes the answer to a request that the protocol defines. False if it is not one.
  bool on_reply(const report::Reply& reply);
  // Tries to rejoin a run that may still be live on the server: one whose connection was lost or, unless
  // `only_if_lost`, one that began before a reload.
  void look_for_live_run(bool only_if_lost);

  // For a request that was posted before a reload. If none of its response had been read by then, the decoder is told
  // to expect it from its start, and not from somewhere in the middle.
  void expect_first_event();

  // Whether bytes for this request are read as events.
  bool is_reading(EffectId id) const { return is_mine(id) && phase_ == Phase::reading; }

  // Tells the reducer whether the protocol can cancel or resume the current run by itself. Call it before each input.
  void offer_abilities();
  // Does what is due: hangs up, acts on a deadline, posts the next request. Call it after each input.
  void proceed();
  Instant next_deadline() const;
  // Whether a resume request is out to see if there is a live run at all, and has brought nothing yet.
  bool is_probing() const { return phase_ != Phase::closed && resumes_ && !is_active(state_.run.status) && !heard_; }

 private:
  static constexpr Duration status_timeout = 5000;

  void advance(PhaseTrigger trigger) { phase_ = follow(phase_rules(), phase_, trigger); }
  bool is_open() const { return has_response(phase_) && !aborted_; }
  bool is_mine(EffectId id) const { return id == 0 || id == effect_; }
  void open(EffectId effect, bool resumes);
  void new_reader(RequestKind kind, bool found_after_reload);
  void open_unrequested();
  void post();
  void read_thread(const report::Reply& reply);
  void resume();
  void accept();
  void hang_up();
  void rejoin();
  void note_sign_of_life();
  bool is_side_post(EffectId id) const;
  void on_decision_accepted(EffectId id, const Json& headers);
  void take_over(EffectId id);
  void on_http_error();
  void on_cut(bool broken);
  void recover();
  void route_cancels();
  ConnectionStatus status() const;

  State& state_;
  Protocol& protocol_;
  std::unique_ptr<StreamReader> reader_;
  Phase phase_ = Phase::closed;
  // The request that `phase_` is about. It is 0 for a response that the page fetched by itself.
  EffectId effect_ = 0;
  RequestKind posted_kind_ = RequestKind::none;
  // Decisions that were posted while the stream that asked for them stayed open, as on the native protocol.
  std::vector<EffectId> side_posts_;
  // Cancels that went as the protocol's own request, so that the protocol has to read their replies.
  std::vector<EffectId> own_cancels_;
  // The request that reads the server's copy of the thread, which LangGraph needs before it can encode a turn.
  EffectId thread_question_ = 0;
  std::uint32_t thread_failures_ = 0;  // How many of those have failed in a row.
  bool resumes_ = false;               // This body takes up a response that began in another.
  bool aborted_ = false;               // The page has been told to abort it.
  bool earlier_body_open_ = false;     // The body before it has yet to report its end.
  bool heard_ = false;                 // This body has brought something new.
  bool lost_ = false;                  // The response was given up, and may still be rejoined.
  bool may_pass_ = false;              // The refusal is one that the same request may not meet again.
  std::uint32_t http_status_ = 0;
  std::string head_;  // The start of a body that may turn out to be an error.
  std::uint32_t attempts_ = 0;
  Instant deadline_ = never;  // For a sign of life, the rest of an error's body, or the next attempt.
  Instant retry_at_ = 0;
  bool stale_ = false;
};

}  // namespace runglass
