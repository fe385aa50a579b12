// What chat and mend need of a Tokenizer beyond its public calls.
#pragma once

#include <filesystem>
#include <memory>
#include <utility>

#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/build/pipeline.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The way into a Tokenizer for the library's other classes.
struct Access {
  static const Pipeline& pipeline(const Tokenizer& tokenizer) { return *tokenizer.pipeline_; }
  static Tokenizer wrap(std::shared_ptr<const Pipeline> pipeline) {
    return Tokenizer(std::move(pipeline));
  }
};

Result<Tokenizer> build_tokenizer(Result<Spec> spec, Keep keep);
/// As Tokenizer::try_load, but keeping the whole Spec.
Result<Tokenizer> load_whole(const std::filesystem::path& source, const LoadOptions& options = {});
Result<Tokenizer> load_whole(Span<const MemoryFile> files, const LoadOptions& options = {});

}  // namespace tokload::TOKLOAD_DETAIL
