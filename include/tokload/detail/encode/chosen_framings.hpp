#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/stages/processors/framing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The framings for the languages and tasks that calls have chosen. Each is made once.
class ChosenFramings {
 public:
  Result<const Framing*> get(const spec::Languages& all, const EncodeOptions& options) const {
    if (options.target && all.needs_target_model) {
      return fail(ErrorCode::InvalidArgument,
                  {"target texts need target.spm, which was not beside the tokenizer"});
    }
    spec::Languages::Opening opening = options.target ? all.target : all.source;
    TOKLOAD_ASSIGN(opening.language,
                   choose("language", options.language, all.languages, opening.language));
    TOKLOAD_ASSIGN(const TokenId task, choose("task", options.task, all.tasks, all.task));
    if (options.timestamps && all.untimed == kNoToken) {
      return fail(ErrorCode::InvalidArgument, {"the tokenizer has no timestamps"});
    }

    const Key key{opening.start, opening.language, task, options.timestamps ? 1 : 0};
    const std::lock_guard<std::mutex> lock(mutex_);
    for (const auto& [other, framing] : made_) {
      if (other == key) return framing.get();
    }
    TOKLOAD_ASSIGN(Framing framing, Framing::make({all.framing(opening, task, options.timestamps)},
                                                  limits::kTokens));
    return made_.emplace_back(key, std::make_unique<const Framing>(std::move(framing)))
        .second.get();
  }

 private:
  using Key = std::array<TokenId, 4>;

  static Result<TokenId> choose(const char* what, std::string_view name,
                                const std::vector<NamedToken>& choices, TokenId usual) {
    constexpr std::size_t kMostShown = 6;
    if (name.empty()) return usual;
    if (const TokenId id = spec::token_named(choices, name); id != kNoToken) return id;
    std::string known;
    for (std::size_t at = 0; at < std::min(choices.size(), kMostShown); ++at) {
      known += concat({at == 0 ? "; it has " : ", ", printable(choices[at].name)});
    }
    return fail(ErrorCode::InvalidArgument, {"the tokenizer has no ", what, " ", quote(name), known,
                                             choices.size() > kMostShown ? " and more" : ""});
  }

  mutable std::mutex mutex_;
  mutable std::vector<std::pair<Key, std::unique_ptr<const Framing>>> made_;
};

}  // namespace tokload::TOKLOAD_DETAIL
