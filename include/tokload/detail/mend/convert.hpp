// Converting: a writer, and then proof that what it wrote gives the source's ids.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/mend/classes.hpp"

#include "tokload/api/mend.hpp"
#include "tokload/detail/mend/inputs.hpp"
#include "tokload/detail/mend/loaded_files.hpp"
#include "tokload/detail/mend/probes.hpp"
#include "tokload/detail/support/output_file.hpp"
#include "tokload/detail/write/compiled.hpp"
#include "tokload/detail/write/gguf.hpp"
#include "tokload/detail/write/json_config.hpp"

namespace tokload::TOKLOAD_DETAIL {

class Conversion {
 public:
  Conversion(const Tokenizer& source, const ConvertOptions& options)
      : source_(source), spec_(spec_of(source)), info_(source.info()), options_(options) {}

  Result<Written> run(Format target, const std::filesystem::path& output) && {
    Status status = make(target, output);
    if (status) status = verify(target);
    if (!status) return in_file(info_.files[0], status.error());
    TOKLOAD_TRY(save());
    return std::move(written_);
  }

 private:
  struct Output {
    const char* usual_name;
    std::filesystem::path path;
    std::string bytes;
  };

  Status make(Format target, const std::filesystem::path& output) {
    if (target == Format::TokenizerJson) return make_json(output);
    std::string bytes;
    if (target == Format::Compiled) {
      bytes = write_compiled(spec_, Access::pipeline(source_).tables().entries());
    } else if (target == Format::Gguf) {
      TOKLOAD_ASSIGN(bytes, gguf::Writer(spec_, info_, written_.losses, written_.notes).write());
    } else {
      return fail(ErrorCode::InvalidArgument, {"tokload does not write ", name_of(target)});
    }
    outputs_.push_back({name_of(target), output, std::move(bytes)});
    return {};
  }

  Status make_json(std::filesystem::path output) {
    std::error_code ignored;
    if (!output.empty() &&
        (!output.has_filename() || std::filesystem::is_directory(output, ignored))) {
      output /= "tokenizer.json";
    }
    using Merges = ConvertOptions::Merges;
    std::optional<bool> as_pairs;
    if (options_.merges != Merges::StringsIfPossible) as_pairs = options_.merges == Merges::Pairs;
    JsonWriter writer(spec_, as_pairs, written_.losses);
    TOKLOAD_ASSIGN(std::string json, writer.write());
    outputs_.push_back({"tokenizer.json", output, std::move(json)});

    TOKLOAD_ASSIGN(const Sidecars old, sidecars_of(info_));
    outputs_.push_back({"tokenizer_config.json",
                        (output.parent_path() / output.stem()) += "_config.json",
                        write_tokenizer_config(spec_, info_, writer.added_tokens(),
                                               choose_class(old), old.tokenizer_config.root())});
    const bool has_more_stops = info_.stop_ids.size() > (info_.roles.eos != kNoToken ? 1U : 0U);
    if (output.filename() == "tokenizer.json" &&
        (has_more_stops || old.generation_config["eos_token_id"])) {
      outputs_.push_back({"generation_config.json", output.parent_path() / "generation_config.json",
                          write_generation_config(info_.stop_ids, old.generation_config.root())});
    } else if (has_more_stops) {
      written_.notes.emplace_back(
          "Stop ids other than EOS are written only beside a file named tokenizer.json.");
    }
    return {};
  }

  /// A class that was not made for tokenizer.json would put its own pipeline in place of ours.
  [[nodiscard]] std::string_view choose_class(const Sidecars& old) const {
    if (!options_.tokenizer_class.empty()) return options_.tokenizer_class;
    const std::string_view stated = old.tokenizer_config["tokenizer_class"].string();
    const bool fits =
        info_.format == Format::TokenizerJson && contradicted_model(old, info_) == nullptr;
    return fits && !stated.empty() ? stated : kGenericClass;
  }

  /// The writers name the losses that they know of, and the probes catch any other.
  Status verify(Format target) {
    std::vector<MemoryFile> files;
    for (const Output& output : outputs_) files.push_back({output.usual_name, output.bytes});
    const Result<Tokenizer> result = load_whole(Span<const MemoryFile>(files));
    Losses& losses = written_.losses;
    if (result) {
      if (const auto difference = find_difference(source_, *result, Probes::Markup)) {
        losses.push_back("the ids of " + *difference);
      }
    }
    if (!result)
      losses.push_back(concat({"something that it needs to load: ", result.error().what()}));
    if (losses.empty() || (result && options_.allow_lossy)) return {};
    constexpr Advice kAllowLossy{
        Remedy::AllowLossy,
        "ConvertOptions::allow_lossy writes it all the same, with other ids for some texts"};
    return fail(
        ErrorCode::Unsupported,
        {target == Format::Gguf ? "GGUF" : name_of(target), " cannot express:", as_list(losses)},
        result ? kAllowLossy : Advice());
  }

  /// No file takes its name until all are written, and the tokenizer takes its name last.
  Status save() {
    TOKLOAD_TRY(check_is_no_input(outputs_[0].path, info_.files));
    std::error_code ignored;
    std::filesystem::create_directories(outputs_[0].path.parent_path(), ignored);
    std::deque<OutputFile> files;
    for (const Output& output : outputs_) {
      if (is_among(output.path, info_.files)) {
        written_.notes.push_back(printable(path_to_utf8(output.path)) +
                                 " is an input, and is left as it is.");
        continue;
      }
      TOKLOAD_TRY(files.emplace_front(output.path, options_.force).open());
      TOKLOAD_TRY(files.front().write(output.bytes));
      written_.files.push_back(output.path);
    }
    for (OutputFile& file : files) TOKLOAD_TRY(file.commit());
    return {};
  }

  const Tokenizer& source_;
  const Spec& spec_;
  const Info& info_;
  const ConvertOptions& options_;
  std::vector<Output> outputs_;
  Written written_;
};

}  // namespace tokload::TOKLOAD_DETAIL

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION Result<Written> convert(const std::filesystem::path& source, Format target,
                                         const std::filesystem::path& output,
                                         const ConvertOptions& options) {
  TOKLOAD_ASSIGN(const Tokenizer tokenizer, detail::load_whole(source, options.load));
  return detail::Conversion(tokenizer, options).run(target, output);
}

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
