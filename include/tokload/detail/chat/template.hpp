#pragma once

#include <memory>

#include "tokload/detail/chat/habits.hpp"
#include "tokload/detail/chat/reasoning_tags.hpp"
#include "tokload/detail/support/lazy.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// A parsed template, and what was learned of it.
struct Template {
  std::shared_ptr<const Program> program;
  ReasoningTags reasoning_tags;
  std::shared_ptr<Lazy<Habits>> learned = std::make_shared<Lazy<Habits>>();

  /// Learned when first needed, which for most conversations is never.
  [[nodiscard]] const Habits& habits(const TokenizerFacts& facts) const {
    return learned->get([&] { return HabitLearner(Probe(*program, facts)).learn(); });
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
