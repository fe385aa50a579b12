#pragma once

namespace tokload {

struct DecodeOptions {
  bool skip_special = false;
  bool clean_up_spaces = false;  ///< transformers' tidying: "do n't ." becomes "don't."
  bool raw_bytes = false;        ///< Leave bytes that are not UTF-8 in place of U+FFFD.
  bool continues = false;        ///< The ids carry on from earlier ones: keep a leading space.
};

}  // namespace tokload
