// Converting: a writer, and then proof that what will be on the disk loads as the source does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tokload/api/mend.hpp"
#include "tokload/detail/mend/classes.hpp"
#include "tokload/detail/mend/destination.hpp"
#include "tokload/detail/mend/differences.hpp"
#include "tokload/detail/support/output_files.hpp"
#include "tokload/detail/write/compiled.hpp"
#include "tokload/detail/write/gguf.hpp"
#include "tokload/detail/write/json_config.hpp"

namespace tokload::TOKLOAD_DETAIL {

class Conversion {
 public:
  Conversion(const Tokenizer& source, const ConvertOptions& options)
      : source_(source),
        spec_(spec_of(source)),
        info_(source.info()),
        options_(options),
        requires_config_(!options.tokenizer_class.empty()) {}

  /// Has tokenizer_config.json written even if the output would load the same without it.
  void require_config() { requires_config_ = true; }

  Result<Written> run(Format target, std::filesystem::path output) && {
    if (output.empty()) return fail(ErrorCode::InvalidArgument, {"the output's path is empty"});
    std::error_code ignored;
    if (target == Format::TokenizerJson &&
        (!output.has_filename() || std::filesystem::is_directory(output, ignored))) {
      output /= "tokenizer.json";
    }
    Destination folder(output.parent_path());
    outputs_.push_back({path_to_utf8(output.filename()), {}, true});
    const Status made = make(target, folder);
    const Result<Tokenizer> alone = made ? verify_alone(target) : made.error();
    if (!alone) return in_file(info_.files[0], alone.error());

    TOKLOAD_TRY(check_is_no_input(output, info_.files));
    folder.read(target);
    TOKLOAD_TRY(choose_sidecars(folder, *alone));
    if (const Status status = verify_in(folder, *alone); !status)
      return in_file(path_to_utf8(output), status.error());
    TOKLOAD_TRY(save(folder));
    return std::move(written_);
  }

 private:
  struct Output {
    std::string name, bytes;
    bool is_required;  ///< Otherwise it is written only if the output needs it to load rightly.
  };

  static constexpr Advice kOtherFolder{Remedy::OtherOutput, "write to a folder of its own"};

  Status make(Format target, const Destination& folder) {
    if (spec_.renumbering && target != Format::Compiled) {
      return fail(ErrorCode::Unsupported,
                  {target == Format::Gguf ? "GGUF" : name_of(target),
                   " cannot express a model whose pieces need not have ids; a compiled file can"});
    }
    if (spec_.edition != Edition::Tokenizers0 && target != Format::Compiled) {
      written_.notes.push_back(
          "The source follows tokenizers 1.0 and the output 0.23. They differ in rare cases, such "
          "as characters newer than Unicode 8.");
    }
    if (target == Format::TokenizerJson) return make_json(folder);
    std::string& bytes = outputs_[0].bytes;
    if (target == Format::Compiled) {
      TOKLOAD_ASSIGN(bytes, write_compiled(spec_));
    } else if (target == Format::Gguf) {
      TOKLOAD_ASSIGN(bytes, gguf::Writer(spec_, info_, written_.losses, written_.notes).write());
    } else {
      return fail(ErrorCode::InvalidArgument, {"tokload does not write ", name_of(target)});
    }
    return {};
  }

  /// The file, and every sidecar that it could need. Only their usual names are ever read back.
  Status make_json(const Destination& folder) {
    using Merges = ConvertOptions::Merges;
    std::optional<bool> as_pairs;
    if (options_.merges != Merges::StringsIfPossible) as_pairs = options_.merges == Merges::Pairs;
    JsonWriter writer(spec_, as_pairs, written_.losses);
    TOKLOAD_ASSIGN(outputs_[0].bytes, writer.write());

    TOKLOAD_ASSIGN(const Sidecars old, sidecars_of(info_));
    outputs_.push_back({"tokenizer_config.json",
                        write_tokenizer_config(spec_, info_, writer, choose_class(old),
                                               old.tokenizer_config.root()),
                        requires_config_ || defines_folder()});
    // Settings for sampling that the destination has are kept, unless the source has its own.
    const JsonDocument present = folder.json("generation_config.json");
    const Json& settings = (old.generation_config.root() ? old.generation_config : present).root();
    const bool has_more_stops = info_.stop_ids.size() > (info_.roles.eos != kNoToken ? 1U : 0U);
    outputs_.push_back(
        {"generation_config.json", write_generation_config(info_.stop_ids, settings),
         defines_folder() && (has_more_stops || old.generation_config["eos_token_id"])});
    if (info_.sentence_max_length != 0) {
      outputs_.push_back(
          {"sentence_bert_config.json",
           write_over({{"max_seq_length", info_.sentence_max_length}}, old.sentence_config.root()),
           false});
    }
    // So that the files can be copied over the source's, where this one overrules the config.
    const std::vector<ChatTemplateSource>& templates = info_.chat_templates;
    if (templates.size() == 1 && !old.chat_templates.empty() &&
        folder_of(info_).has("chat_template.jinja"))
      outputs_.push_back({"chat_template.jinja", templates[0].text, defines_folder()});
    if (is_listed(kSidecarNames, outputs_[0].name)) {
      return fail(ErrorCode::InvalidArgument, {"cannot be written as ", outputs_[0].name},
                  {Remedy::OtherOutput, "that is the name of a file beside a tokenizer"});
    }
    return {};
  }

  /// Whether the output is what its folder will load from, and so what the sidecars belong to.
  [[nodiscard]] bool defines_folder() const { return outputs_[0].name == "tokenizer.json"; }

  /// A class that was not made for tokenizer.json would put its own pipeline in place of ours. But
  /// only a class knows a model's languages.
  [[nodiscard]] std::string choose_class(const Sidecars& old) const {
    if (!options_.tokenizer_class.empty()) return options_.tokenizer_class;
    for (const FamilyMatch& match : families_named_by(old)) {
      if (!spec_.languages || match->title != spec_.family) continue;
      return concat({match->classes.list()[0], "Tokenizer"});
    }
    const std::string_view stated = old.tokenizer_config["tokenizer_class"].string();
    const bool fits =
        info_.format == Format::TokenizerJson && contradicted_model(old, spec_) == nullptr;
    return std::string(fits && !stated.empty() ? stated : kGenericClass);
  }

  [[nodiscard]] std::vector<MemoryFile> files(const Output* without = nullptr) const {
    std::vector<MemoryFile> files;
    for (const Output& output : outputs_) {
      if (&output != without) files.push_back({output.name, output.bytes});
    }
    return files;
  }

  /// Loads the outputs as if their folder were empty, to find what the format loses. The writers
  /// name the losses that they know of, and the comparison catches any other.
  Result<Tokenizer> verify_alone(Format target) {
    const char* const format = target == Format::Gguf ? "GGUF" : name_of(target);
    Result<Tokenizer> result = load_first(files());
    Losses& losses = written_.losses;
    if (result) {
      const Differences found = compare(source_, *result, Probes::Text);
      losses.insert(losses.end(), found.losses.begin(), found.losses.end());
      for (const std::string& convention : found.conventions)
        written_.notes.push_back(concat(
            {"By the rules of ", format, ", source and output differ in ", convention, "."}));
    } else {
      // Its advice would be about a file that is never written.
      losses.push_back(
          concat({"something that it needs to load: ", advised(result.error(), {}).what()}));
    }
    if (losses.empty() || (result && options_.allow_lossy)) return result;
    constexpr Advice kAllowLossy{
        Remedy::AllowLossy,
        "ConvertOptions::allow_lossy writes it all the same, with these losses"};
    return fail(ErrorCode::Unsupported, {format, " cannot express:", as_list(losses)},
                result ? kAllowLossy : Advice());
  }

  /// Drops the sidecars that may not be written, or need not be.
  Status choose_sidecars(const Destination& folder, const Tokenizer& expected) {
    for (std::size_t at = outputs_.size(); at-- > 1;) {
      const Output& sidecar = outputs_[at];
      const std::filesystem::path path = folder.path_of(sidecar.name);
      if (requires_config_ && sidecar.name == "tokenizer_config.json")
        TOKLOAD_TRY(check_is_no_input(path, info_.files));
      const bool is_input = is_among(path, info_.files);
      if (is_input && sidecar.is_required) {
        written_.notes.push_back(printable(path_to_utf8(path)) +
                                 " is an input, and is left as it is.");
      }
      bool is_dropped = is_input;
      if (!is_dropped && !sidecar.is_required) {
        const Result<Tokenizer> without = folder.load_with(files(&sidecar));
        is_dropped = without && compare(expected, *without, Probes::Prose).all().empty();
      }
      if (is_dropped) outputs_.erase(outputs_.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return {};
  }

  /// Fails if the folder's files would change the output, or the sidecars another tokenizer.
  [[nodiscard]] Status verify_in(const Destination& folder, const Tokenizer& expected) const {
    if (folder.has_sidecars()) {
      const Result<Tokenizer> result = folder.load_with(files());
      if (!result) {
        return fail(ErrorCode::Io, {"would not load in this folder: ", result.error().what()},
                    kOtherFolder);
      }
      const std::vector<std::string> changes = compare(expected, *result, Probes::Text).all();
      if (!changes.empty()) {
        return fail(ErrorCode::Io,
                    {"would load with the folder's ", old_files_of(*result),
                     ", which would change:", as_list(changes)},
                    kOtherFolder);
      }
    }
    if (outputs_.size() == 1 || defines_folder()) return {};
    const std::optional<std::string> other = folder.other_tokenizer(outputs_[0].name, info_.files);
    if (!other) return {};
    return fail(
        ErrorCode::Io,
        {"needs a ", outputs_[1].name, " beside it, which ", quote(*other), " would read too"},
        kOtherFolder);
  }

  [[nodiscard]] std::string old_files_of(const Tokenizer& result) const {
    std::string names;
    for (const std::string& name : result.info().files) {
      const auto is_new = [&name](const Output& output) { return output.name == name; };
      if (std::none_of(outputs_.begin(), outputs_.end(), is_new))
        names += concat({names.empty() ? "" : " and ", printable(name)});
    }
    return names;
  }

  Status save(const Destination& folder) {
    OutputFiles files(options_.force);
    for (const Output& output : outputs_) {
      TOKLOAD_TRY(
          files.add(written_.files.emplace_back(folder.path_of(output.name)), output.bytes));
    }
    return files.commit();
  }

  const Tokenizer& source_;
  const Spec& spec_;
  const Info& info_;
  const ConvertOptions& options_;
  bool requires_config_;
  std::vector<Output> outputs_;  // The tokenizer, and then its sidecars.
  Written written_;
};

}  // namespace tokload::TOKLOAD_DETAIL

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION Result<Written> convert(const std::filesystem::path& source, Format target,
                                         const std::filesystem::path& output,
                                         const ConvertOptions& options) {
  TOKLOAD_ASSIGN(const Tokenizer tokenizer, detail::load_whole(source, options.load));
  TOKLOAD_ASSIGN(const detail::Sidecars sidecars, detail::sidecars_of(tokenizer.info()));
  TOKLOAD_ASSIGN(Written written, detail::Conversion(tokenizer, options).run(target, output));
  // The output lacks what the damaged ones held, and cannot say so when it is loaded.
  written.notes.insert(written.notes.end(), sidecars.notes.begin(), sidecars.notes.end());
  return written;
}

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
