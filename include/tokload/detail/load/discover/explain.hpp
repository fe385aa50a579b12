// Says plainly why a file is no tokenizer, is passed over, or does not take an option.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/load/discover/sniff.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Why a file of a kind that is no tokenizer cannot be loaded, and what to do.
TOKLOAD_COLD inline Error explain(FileKind kind, std::string_view bytes) {
  static constexpr struct {
    FileKind kind;
    std::string_view reason;
    Advice advice;
  } kMistakes[] = {
      {FileKind::Empty, "is empty", {Remedy::FetchAgain, "download it again"}},
      {FileKind::LfsPointer,
       "is a Git LFS pointer, not the file itself",
       {Remedy::FetchAgain, "fetch that, in a clone with `git lfs pull`"}},
      {FileKind::WebPage,
       "is an HTML page, such as a server sends for a log-in or an error",
       {Remedy::FetchAgain, "download the raw file"}},
      {FileKind::Utf16, "is saved as UTF-16", {Remedy::Unwrap, "save it as UTF-8"}},
      {FileKind::Weights,
       "holds a model's weights or is a zip archive, not a tokenizer",
       {Remedy::OtherSource, "give the model's folder"}},
      {FileKind::Archive, "is compressed", {Remedy::Unwrap, "unpack it first"}},
  };
  for (const auto& mistake : kMistakes) {
    if (mistake.kind == kind) return fail(ErrorCode::Malformed, {mistake.reason}, mistake.advice);
  }
  return fail(ErrorCode::Malformed,
              {"is cut off, or is no tokenizer in a known format; it starts with ",
               quote(bytes.substr(0, 60))},
              {Remedy::FetchAgain, "if it should be one, download it again"});
}

/// Whether a folder was refused because none of its files is a tokenizer, whole or damaged.
inline bool says_no_tokenizer(const Error& error) {
  return error.code() == ErrorCode::Io && error.remedy() == Remedy::OtherSource;
}

inline Error refuse_option(std::string_view name, std::string_view reason) {
  return fail(ErrorCode::InvalidArgument, {"the ", name, " option does not apply: ", reason});
}

TOKLOAD_COLD inline std::string lfs_note(std::string_view name) {
  return concat({printable(name), " is only a Git LFS pointer, and is passed over."});
}

}  // namespace tokload::TOKLOAD_DETAIL
