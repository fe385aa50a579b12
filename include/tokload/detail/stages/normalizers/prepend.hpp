#pragma once

#include <string>
#include <utility>

#include "tokload/detail/stages/normalizers/normalizer.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Adds a prefix, which shares the origin of the first character.
class Prepend final : public Normalizer {
 public:
  explicit Prepend(std::string prefix) : prefix_(std::move(prefix)) {}

  Status apply(Rewriter& text, bool continues) const override {
    if (continues) return {};
    text.remove(0, 0);
    text.write(prefix_, std::size_t{0});
    return {};
  }

 private:
  std::string prefix_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
