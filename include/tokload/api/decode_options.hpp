#pragma once

#include <string>
#include <vector>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

struct DecodeOptions {
  bool skip_special = false;
  bool clean_up_spaces = false;  ///< transformers' tidying: "do n't ." becomes "don't."
  bool raw_bytes = false;        ///< Leave bytes that are not UTF-8 in place of U+FFFD.
  bool continues = false;        ///< The ids carry on from earlier ones: keep a leading space.
  bool timestamps = false;       ///< Write a transcript's timestamps, such as "<|1.20|>".
};

struct StreamOptions {
  bool skip_special = false;
  /// Text that may be the start of one of these is held back, and the stream ends at a match. One
  /// that holds a special token sees that token even if it is skipped.
  std::vector<std::string> stop_strings;
  bool timestamps = false;  ///< As in DecodeOptions.
  /// Likewise. A space is held back until what follows it is known, and stop strings see the
  /// result.
  bool clean_up_spaces = false;
};

TOKLOAD_END_NAMESPACE
