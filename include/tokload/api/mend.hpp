#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tokload/api/load_options.hpp"
#include "tokload/api/result.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// The outputs appear whole or not at all, and are never among the files that were read.
struct WriteOptions {
  LoadOptions load;
  bool force = false;  ///< Replace an output that exists.
};

/// What a repair or a conversion did. Its texts are safe to print.
struct Written {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> changes;  ///< What was mended.
  std::vector<std::string> losses;   ///< What the target cannot express, with `allow_lossy`.
  std::vector<std::string> notes;
};

struct ConvertOptions : WriteOptions {
  /// How tokenizer.json lists merges. Readers from before late 2024 take only strings, and only
  /// pairs can hold a token with a space.
  enum class Merges : std::uint8_t { StringsIfPossible, Strings, Pairs };

  Merges merges = Merges::StringsIfPossible;
  /// For the config. If empty, the source's where that fits the model, or else the generic class.
  std::string tokenizer_class;
  bool allow_lossy = false;
};

struct RepairOptions : WriteOptions {
  /// The tokenizer that a GGUF was made from. If empty, the one beside it, if that has its tokens.
  std::filesystem::path from;
  /// Is called as tensors are copied. Returning false gives up, and leaves no file behind.
  std::function<bool(std::uint64_t done_bytes, std::uint64_t total_bytes)> progress;
};

/// A call that mends a fault. Its output is the caller's to choose.
struct Fix {
  enum class Call : std::uint8_t { Repair, Convert };

  Call call = Call::Repair;
  std::filesystem::path source;
  Format target = Format::TokenizerJson;  ///< What the call writes: that or Format::Gguf.
  ConvertOptions options;                 ///< Of these, `repair` takes only `load`.
};

/// Something that is wrong with a source, or worth knowing. Its texts are safe to print.
struct Finding {
  enum class Severity : std::uint8_t {
    Remark,
    Problem,  ///< It would break a load, or change ids, in a common runtime.
  };

  Severity severity = Severity::Problem;
  std::string id;  ///< A stable name, such as "merges-missing".
  std::string file;
  std::string what;
  std::string consequence;
  std::string remedy;           ///< What to do, in words.
  Remedy needs = Remedy::None;  ///< The option that `remedy` asks for, if it asks for one.
  std::optional<Fix> fix;       ///< Empty if no call can mend it with what has been given.
};

inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Finds the faults of a file, or of the files in a folder, problems first. A source that does not
/// load is a finding; only one that is absent, or a wrong option, is an error.
Result<std::vector<Finding>> check(const std::filesystem::path& source,
                                   const LoadOptions& options = {});

/// Writes `source` as Format::TokenizerJson, Format::Gguf (a vocabulary only) or Format::Compiled,
/// once it is shown that `output` will load as `source` does, with the files that lie beside it.
///
/// If `output` is a folder or ends in a separator, the JSON file in it is tokenizer.json. What that
/// file cannot hold goes beside it: in tokenizer_config.json and the other usual files, but never
/// over a config.json. A file of another name gets these only if it needs them.
Result<Written> convert(const std::filesystem::path& source, Format target,
                        const std::filesystem::path& output, const ConvertOptions& options = {});

/// Writes a copy of a GGUF with the problems that `check` finds mended, or fails if the right
/// value for one is not proven. Of any other source it writes mended JSON files, as `convert` does,
/// into the folder `output` unless that ends in ".json".
Result<Written> repair(const std::filesystem::path& source, const std::filesystem::path& output,
                       const RepairOptions& options = {});

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
