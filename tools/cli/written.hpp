// What the subcommands that write files share.
#pragma once

#include "command.hpp"
#include "output.hpp"
#include "source.hpp"
#include "tokload/api/mend.hpp"

namespace tokload::cli {

inline void declare_output(Arguments& arguments, const char* help, std::string& output,
                           WriteOptions& options) {
  arguments.value("-o,--output FILE", help, Arguments::Count::Required, into(output));
  arguments.flag("--force", "Replace the output if it exists", options.force);
}

inline void print_written(const Written& written, Output& out) {
  for (const std::string& change : written.changes) out << "Mended: " << change << "\n";
  for (const std::string& loss : written.losses) out << "Lost: " << loss << "\n";
  for (const std::string& note : written.notes) out << "Note: " << note << "\n";
  for (const std::filesystem::path& file : written.files)
    out << "Wrote " << printable(file.string()) << "\n";
}

}  // namespace tokload::cli
