#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_BASICS {
struct ErrorParts;
}

TOKLOAD_BEGIN_NAMESPACE

enum class ErrorCode {
  Io = 1,           ///< A file is absent or cannot be read or written.
  Malformed,        ///< A file is damaged, or is not a tokenizer.
  Unsupported,      ///< A well-formed file uses something that tokload does not implement.
  MissingFact,      ///< A file omits something that decides the ids; LoadOptions can supply it.
  LimitExceeded,    ///< Input is past a limit in limits.hpp.
  InvalidArgument,  ///< The call is wrong: an id out of range, options that contradict.
  Template,         ///< A chat template failed, or called raise_exception.
};

/// What would help, for a program that offers it in its own terms.
enum class Remedy {
  None,  ///< Nothing in particular is known to.

  // An option of the call.
  GivePattern,          ///< LoadOptions::pattern.
  GiveSource,           ///< RepairOptions::from.
  GiveSourceOrPattern,  ///< Either of those.
  OmitSource,           ///< Leave RepairOptions::from empty.
  Force,                ///< WriteOptions::force.
  AllowLossy,           ///< ConvertOptions::allow_lossy.
  MergesAsPairs,        ///< ConvertOptions::merges.
  GiveTemplate,         ///< ChatOptions::template_text.

  // Something to do first.
  FetchAgain,        ///< Download, copy or convert the file again.
  Unwrap,            ///< Unpack the file, or save it as UTF-8.
  AddTokenizerJson,  ///< Put the model's tokenizer.json beside the file.
  OtherSource,       ///< Give the path of another file or folder.
  OtherOutput,       ///< Write somewhere else.
  Update,            ///< Use a later release of tokload.
};

/// `what()` joins the file, the field, the reason and the advice. Each of those is empty where it
/// does not apply, and lasts as long as the Error.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& reason)
      : std::runtime_error(reason), code_(code), reason_{0, reason.size()} {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  /// The file or folder that was being read or written, with any control characters escaped.
  [[nodiscard]] std::string_view file() const noexcept { return text_of(file_); }
  /// Where in it, or in the input: a key, a stage, a line, or a file that it draws on. Places that
  /// lie within each other are joined by ": ", the outermost first.
  [[nodiscard]] std::string_view field() const noexcept { return text_of(field_); }
  [[nodiscard]] std::string_view reason() const noexcept { return text_of(reason_); }
  [[nodiscard]] Remedy remedy() const noexcept { return remedy_; }
  /// The remedy in words.
  [[nodiscard]] std::string_view advice() const noexcept { return text_of(advice_); }

 private:
  friend struct TOKLOAD_BASICS::ErrorParts;

  /// A stretch of `what()`, which copies of an Error share.
  struct Part {
    std::size_t start = 0, size = 0;
  };

  [[nodiscard]] std::string_view text_of(Part part) const noexcept {
    const std::string_view message = what();  // It ends early if a part holds a zero byte.
    return message.substr(std::min(part.start, message.size()), part.size);
  }

  ErrorCode code_;
  Remedy remedy_ = Remedy::None;
  bool field_is_subject_ = false;
  Part file_, field_, reason_, advice_;
};

TOKLOAD_END_NAMESPACE
