// Repairing: writes what a review has mended.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/mend/convert.hpp"
#include "tokload/detail/mend/gguf_review.hpp"
#include "tokload/detail/mend/review_path.hpp"
#include "tokload/detail/mend/source_review.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Appends `file` from `start` on, a block at a time.
inline Status copy_rest(const File& file, std::uint64_t start, OutputFile& output,
                        const RepairOptions& options) {
  // A block stays in the CPU's cache between its read and its write.
  constexpr std::size_t kBlockBytes = std::size_t{512} << 10;
  const auto cannot_read = [&file](std::string_view reason) {
    return file.blame(fail(ErrorCode::Io, {"cannot be read: ", reason}));
  };
  const Stream input = open_stream(path_from_utf8(file.path));
  // The start is within the limit on metadata, so a long holds it.
  if (!input || std::fseek(input.get(), static_cast<long>(start), SEEK_SET) != 0)
    return cannot_read(last_stream_error().message());
  Buffer<char> block(kBlockBytes, 0);
  for (std::uint64_t done = start; done < file.file_size;) {
    if (options.progress && !options.progress(done, file.file_size))
      return fail(ErrorCode::Io, {"stopped; nothing is written"});
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(kBlockBytes, file.file_size - done));
    if (std::fread(block.data(), 1, size, input.get()) != size) {
      return cannot_read(std::feof(input.get()) != 0 ? "it has shrunk"
                                                     : last_stream_error().message());
    }
    TOKLOAD_TRY(output.write({block.data(), size}));
    done += size;
  }
  return {};
}

inline Result<Written> repair_gguf(const File& file, const std::filesystem::path& output,
                                   const RepairOptions& options) {
  // The file need not load, but an option that is wrong for it is refused, as `check` refuses it.
  const Result<Tokenizer> loaded = load_whole(path_from_utf8(file.path), options.load);
  if (!loaded && loaded.error().code() == ErrorCode::InvalidArgument) return loaded.error();
  gguf::Review review;
  if (const Status status = gguf::review_file(file, options.load, options.from, review); !status) {
    return file.blame(status.error());
  }
  if (!review.obstacles.empty()) {
    return file.blame(fail(ErrorCode::MissingFact,
                           {"cannot be mended for certain:", as_list(review.obstacles)},
                           review.advice));
  }
  TOKLOAD_TRY(check_is_no_input(output, review.inputs));
  OutputFile fixed(output, options.force);
  TOKLOAD_TRY(fixed.open());
  TOKLOAD_TRY(fixed.write(review.header));
  TOKLOAD_TRY(copy_rest(file, review.data_start, fixed, options));
  TOKLOAD_TRY(fixed.commit());
  return Written{{output}, std::move(review.changes), {}, {}};
}

inline Result<Written> repair_as_json(const std::filesystem::path& source,
                                      const std::filesystem::path& output,
                                      const RepairOptions& options) {
  if (!options.from.empty())
    return fail(ErrorCode::InvalidArgument, {"the source is no GGUF"},
                {Remedy::OmitSource, "RepairOptions::from is only for a GGUF"});
  TOKLOAD_ASSIGN(const Tokenizer tokenizer, load_whole(source, options.load));
  Findings findings;
  SourceReviewer reviewer(tokenizer, source, options.load, findings);
  TOKLOAD_ASSIGN(const Tokenizer mended, build_tokenizer(reviewer.run(), Keep::WholeSpec));
  ConvertOptions converting;
  converting.force = options.force;
  const auto is_mended = [](const Finding& finding) {
    return finding.fix && finding.fix->call == Fix::Call::Repair;
  };
  Conversion conversion(mended, converting);
  // A wrong class, or files that disagree, make no difference to tokload's own loading.
  for (const Finding& finding : findings.list) {
    if (is_mended(finding) && finding.id != "merges-missing") conversion.require_config();
  }
  Result<Written> converted = std::move(conversion).run(Format::TokenizerJson, output);
  if (!converted && converted.error().remedy() == Remedy::AllowLossy)
    return advised(converted.error(), {Remedy::None, "`convert` can write it with these losses"});
  TOKLOAD_ASSIGN(Written written, std::move(converted));
  for (const Finding& finding : findings.list) {
    if (is_mended(finding)) {
      written.changes.push_back(concat({finding.what, " ", finding.remedy}));
    } else if (finding.severity == Finding::Severity::Problem) {
      written.notes.push_back(concat({"Not mended: ", finding.what, " ", finding.remedy}));
    }
  }
  return written;
}

}  // namespace tokload::TOKLOAD_DETAIL

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION Result<Written> repair(const std::filesystem::path& source,
                                        const std::filesystem::path& output,
                                        const RepairOptions& options) {
  using namespace detail;
  TOKLOAD_ASSIGN(const std::filesystem::path path, path_to_review(source));
  File file;
  file.path = path_to_utf8(path);
  if (!is_folder(path)) {
    TOKLOAD_ASSIGN(file, open_file(path));
  } else if (const Result<Choice> choice = choose_file(Folder(path))) {
    file = choice->candidates[0].file;
    if (choice->candidates[0].kind == FileKind::Gguf && choice->candidates.size() > 1) {
      return in_file(path_to_utf8(path), fail(ErrorCode::InvalidArgument, {"holds several GGUFs"},
                                              {Remedy::OtherSource, "give the path of one"}));
    }
  } else {  // Its family may need no file. If it does, loading says why best.
    TOKLOAD_TRY(load_spec(path, options.load));
  }
  if (sniff(file.bytes) == FileKind::Gguf) return repair_gguf(file, output, options);
  if (output.extension() == ".gguf") {
    TOKLOAD_TRY(load_spec(path, options.load));  // It may be a GGUF that lost its first bytes.
    return file.blame(fail(ErrorCode::InvalidArgument,
                           {"is not a GGUF, and is what this source loads from"},
                           {Remedy::OtherSource, "give the GGUF's own path"}));
  }
  // An empty last part marks a folder, even one that does not exist yet.
  return repair_as_json(path, output.extension() == ".json" ? output : output / "", options);
}

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
