#include "trust/sentence_gate.hpp"

#include <gtest/gtest.h>

namespace runglass::trust {
namespace {

using State = SentenceGate::State;

TEST(SentenceGate, ChecksOneSentenceAtATimeInOrder) {
  SentenceGate gate(false);
  gate.push("Dr. Lee paid **3.50** today. Then she");
  EXPECT_EQ(gate.next_check(), "Dr. Lee paid **3.50** today. ");
  EXPECT_EQ(gate.state(), State::checking);
  EXPECT_EQ(gate.next_check(), "");
  EXPECT_TRUE(gate.settle(true));
  EXPECT_EQ(gate.next_check(), "");
  EXPECT_FALSE(gate.settle(true));
  gate.push(" left");
  gate.end();
  EXPECT_EQ(gate.next_check(), "Then she left");
  EXPECT_TRUE(gate.settle(true));
  EXPECT_EQ(gate.state(), State::passed);
}

TEST(SentenceGate, StaysClosedAfterAFailure) {
  SentenceGate gate(false);
  gate.push("Good. Bad. Later. ");
  gate.next_check();
  gate.settle(true);
  EXPECT_EQ(gate.next_check(), "Bad. ");
  EXPECT_FALSE(gate.settle(false));
  gate.push("More.");
  gate.end();
  EXPECT_EQ(gate.next_check(), "");
  EXPECT_EQ(gate.state(), State::failed);
}

TEST(SentenceGate, CanCheckTheFinishedTextAsOne) {
  for (const bool passes : {true, false}) {
    SentenceGate gate(true);
    gate.push("One. Two. ");
    EXPECT_EQ(gate.next_check(), "");
    gate.push("Three.");
    gate.end();
    EXPECT_EQ(gate.next_check(), "One. Two. Three.");
    EXPECT_EQ(gate.settle(passes), passes);
    EXPECT_EQ(gate.state(), passes ? State::passed : State::failed);
  }
}

}  // namespace
}  // namespace runglass::trust
