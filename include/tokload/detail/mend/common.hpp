// What checking, repairing and converting share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/mend.hpp"
#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/build/pipeline.hpp"
#include "tokload/detail/load/discover/sidecars.hpp"
#include "tokload/detail/support/shell.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Of a tokenizer from `load_whole`.
inline const Spec& spec_of(const Tokenizer& tokenizer) {
  return Access::pipeline(tokenizer).spec();
}

inline Result<File> open_file(const std::filesystem::path& path) {
  return Folder(path.parent_path()).open(path_to_utf8(path.filename()));
}

/// The folder of the file that defines a tokenizer.
inline Folder folder_of(const Info& info) {
  return Folder(path_from_utf8(info.files[0]).parent_path());
}

inline Result<Sidecars> sidecars_of(const Info& info) {
  if (info.format == Format::Gguf || info.format == Format::Compiled) return Sidecars{};
  return read_sidecars(folder_of(info));
}

/// By any name: a link to one of `inputs` is one of them.
inline bool is_among(const std::filesystem::path& path, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
    return std::filesystem::equivalent(path, path_from_utf8(input), ignored);
  });
}

inline Status check_is_no_input(const std::filesystem::path& output,
                                const std::vector<std::string>& inputs) {
  if (!is_among(output, inputs)) return {};
  return fail(ErrorCode::InvalidArgument,
              {printable(path_to_utf8(output)),
               ": is an input, which is never replaced; give another output"});
}

inline std::string joined(const std::vector<std::string>& parts, std::string_view before_each) {
  std::string text;
  for (const std::string& part : parts) (text += before_each) += part;
  return text;
}

/// `tokload VERB SOURCE -o OUTPUT`, with the load options that were given. The output lies beside
/// the source: a GGUF if `is_gguf`, and else a folder.
inline std::string mending_command(std::string_view verb, std::filesystem::path source,
                                   bool is_gguf, const LoadOptions& options) {
  std::error_code ignored;
  const std::string given = path_to_utf8(source);
  if (!source.has_filename()) source = source.parent_path();
  const bool is_folder = std::filesystem::is_directory(source, ignored);
  const bool is_unnamed =
      !source.has_filename() || is_listed(". ..", path_to_utf8(source.filename()));
  const std::string stem = path_to_utf8(is_unnamed  ? source / "tokenizer"
                                        : is_folder ? source
                                                    : source.replace_extension());
  std::string command = concat({"tokload ", verb, " ", shell_path(given), " -o ",
                                shell_path(stem + (is_gguf ? "-fixed.gguf" : "-fixed/"))});
  const auto add = [&command](const char* option, const std::string& value) {
    if (!value.empty()) command += concat({" ", option, "=", shell_word(value)});
  };
  add("--pattern", options.pattern);
  add("--normalizer", options.normalizer);
  for (const auto& [content, id] : options.special_tokens) {
    add("--special-token", id == kNoToken ? content : concat({content, "=", id}));
  }
  add("--model-vocab-size",
      options.model_vocab_size == 0 ? "" : std::to_string(options.model_vocab_size));
  return command;
}

/// The findings in one source. Each starts as a problem or a remark, and the caller adds the rest.
class Findings {
 public:
  using Parts = std::initializer_list<MessagePart>;

  /// Names the file that the next findings are about.
  void turn_to(std::string_view file) { file_ = printable(file); }

  Finding& add(bool is_problem, const char* id, Parts what, Parts consequence) {
    using Severity = Finding::Severity;
    return list.emplace_back(Finding{is_problem ? Severity::Problem : Severity::Remark,
                                     id,
                                     file_,
                                     concat(what),
                                     concat(consequence),
                                     {},
                                     {}});
  }
  Finding& problem(const char* id, Parts what, Parts consequence) {
    return add(true, id, what, consequence);
  }
  Finding& remark(const char* id, Parts what, Parts consequence) {
    return add(false, id, what, consequence);
  }

  void unreadable(const Error& error) {
    std::string_view message = error.what();
    if (const std::string lead = file_ + ": "; starts_with(message, lead))
      message.remove_prefix(lead.size());
    const bool lacks_fact = error.code() == ErrorCode::MissingFact;
    problem("unreadable", {message},
            {lacks_fact ? "The ids are not settled." : "It does not load."})
        .remedy = lacks_fact ? "Supply what is missing." : "Download or export the file again.";
  }

  std::vector<Finding> list;

 private:
  std::string file_;
};

}  // namespace tokload::TOKLOAD_DETAIL
