// Checking, repairing and converting tokenizers. An engine that only loads them needs none of it.
//
//   for (const tokload::Finding& finding : tokload::check("model.gguf").value()) { ... }
//   tokload::repair("model.gguf", "fixed.gguf").value();
//   tokload::convert("Qwen3-8B", tokload::Format::Compiled, "qwen3.tokload").value();
#pragma once

#include "tokload/detail/support/hide_min_max.inc"
// Until the last line, min and max are no macros.
#include "tokload/api/mend.hpp"
#include "tokload/chat.hpp"

#if TOKLOAD_HAS_DEFINITIONS
#include "tokload/detail/mend/check.hpp"
#include "tokload/detail/mend/convert.hpp"
#include "tokload/detail/mend/repair.hpp"
#endif

#include "tokload/detail/support/restore_min_max.inc"
