#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "tokload/detail/chat/jinja/functions.hpp"
#include "tokload/detail/chat/jinja/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Gives each variable its address. That waits for the end of the template, since a name may be
/// used above the `set` that makes it local.
class Binder {
 public:
  enum class Use : std::uint8_t {
    Read,
    Set,
    Parameter,  ///< Given a value on entry to its scope.
  };

  explicit Binder(Arena& arena) : arena_(arena) { open().has_frame = true; }

  /// The number of the scope that names are in. The parser may go back to an earlier one.
  std::size_t current = 0;

  /// Makes a new scope inside the current one, and goes into it.
  Scope& open() {
    scopes_.push_back({arena_.make(Scope{}), current});
    current = scopes_.size() - 1;
    return *scopes_.back().scope;
  }
  void close() { current = scopes_[current].outer; }

  void open_branch() { ++scopes_[current].open_branches; }
  void close_branch() { --scopes_[current].open_branches; }

  /// `address` is filled in by `finish`.
  TOKLOAD_COLD void note(std::string_view name, Use use, Address& address) {
    const bool is_certain = use == Use::Set && scopes_[current].open_branches == 0;
    mentions_.push_back({name, current, &address, use, is_certain});
  }
  [[nodiscard]] std::ptrdiff_t noted() const { return mentions_.end() - mentions_.begin(); }
  /// Counts the names noted from `first` up to `end` as coming after all others so far.
  void postpone(std::ptrdiff_t first, std::ptrdiff_t end) {
    std::rotate(mentions_.begin() + first, mentions_.begin() + end, mentions_.end());
  }

  /// Returns the size of the outermost frame.
  TOKLOAD_COLD std::uint32_t finish(std::vector<Global>& globals) {
    for (const Mention& mention : mentions_) declare(mention);
    variables_[{0, kBlank}].starts_blank = true;
    for (auto& [place, variable] : variables_) {
      variable.is_local = variable.is_local || place.first == 0;
      if (variable.is_local) variable.slot = new_slot(place.first);
      variable.starts_blank = variable.starts_blank && !is_mentioned_outside(place);
    }
    for (const Mention& mention : mentions_)
      *mention.address = resolve(mention.name, mention.scope, 0);
    for (std::size_t number = 1; number < scopes_.size(); ++number) list_copies(number);

    for (const auto& [place, variable] : variables_) {
      if (place.first != 0 || variable.starts_blank) continue;
      const Builtin* builtin = find_builtin(function::kFunctions, place.second);
      globals.push_back(
          {place.second, variable.slot,
           builtin != nullptr ? Value::function(*builtin) : Value::undefined(place.second)});
    }
    return scopes_[0].scope->frame_size;
  }

 private:
  /// The name of a variable that stays undefined.
  static constexpr std::string_view kBlank{};

  struct Nested {
    Scope* scope;
    std::size_t outer;
    std::size_t open_branches = 0;
  };
  struct Mention {
    std::string_view name;
    std::size_t scope;
    Address* address;
    Use use;
    bool is_certain;  ///< A `set` that no `if` of its scope guards.
  };
  struct Variable {
    std::uint32_t slot = 0;
    bool is_local = false, is_parameter = false;
    /// Jinja does not look for a name in the request if its first mention is a certain `set`.
    bool starts_blank = false;
  };
  using Place = std::pair<std::size_t, std::string_view>;  // A scope's number and a name.

  void declare(const Mention& mention) {
    const std::size_t known = variables_.size();
    Variable& variable = variables_[{mention.scope, mention.name}];
    if (variables_.size() != known) variable.starts_blank = mention.is_certain;
    variable.is_local = variable.is_local || mention.use != Use::Read;
    variable.is_parameter = variable.is_parameter || mention.use == Use::Parameter;
  }

  [[nodiscard]] bool is_mentioned_outside(Place place) const {
    while (place.first != 0) {
      place.first = scopes_[place.first].outer;
      if (variables_.count(place) != 0) return true;
    }
    return false;
  }

  std::uint32_t new_slot(std::size_t number) {
    while (!scopes_[number].scope->has_frame) number = scopes_[number].outer;
    return scopes_[number].scope->frame_size++;
  }

  /// A name that no scope sets becomes a variable of the outermost.
  TOKLOAD_COLD Address resolve(std::string_view name, std::size_t number, std::uint32_t hops) {
    for (;; number = scopes_[number].outer) {
      const auto found = variables_.find({number, name});
      if (found != variables_.end() && found->second.is_local) return {hops, found->second.slot};
      if (number == 0) return {hops, (variables_[{number, name}] = {new_slot(0), true}).slot};
      if (scopes_[number].scope->has_frame) ++hops;
    }
  }

  TOKLOAD_COLD void list_copies(std::size_t number) {
    Scope& scope = *scopes_[number].scope;
    std::vector<Scope::Copy> copies;
    const auto end = variables_.lower_bound({number + 1, {}});
    for (auto entry = variables_.lower_bound({number, {}}); entry != end; ++entry) {
      const Variable& variable = entry->second;
      if (!variable.is_local || variable.is_parameter) continue;
      const std::string_view source = variable.starts_blank ? kBlank : entry->first.second;
      copies.push_back(
          {resolve(source, scopes_[number].outer, scope.has_frame ? 1 : 0), variable.slot});
    }
    scope.copies = {arena_.copy(copies.data(), copies.size()), copies.size()};
  }

  Arena& arena_;
  std::vector<Nested> scopes_;
  std::vector<Mention> mentions_;
  std::map<Place, Variable> variables_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
