// encode SOURCE PATTERN: prints the ids of standard input, with and without special tokens.
// encode SOURCE --check: fails if the source cannot be checked.
#include <iostream>
#include <iterator>
#include <string>
#include <tokload/mend.hpp>
#include <tokload/tokload.hpp>

int main(int, char** argv) try {
  if (argv[2] == std::string("--check")) return tokload::check(argv[1]).value().empty() ? 0 : 2;
  tokload::LoadOptions load;
  load.pattern = argv[2];
  const auto tokenizer = tokload::Tokenizer::load(argv[1], load);
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  for (const bool add_special : {true, false}) {
    tokload::EncodeOptions options;
    options.add_special = add_special;
    for (const tokload::TokenId id : tokenizer.encode(text, options)) std::cout << id << ' ';
    std::cout << '\n';
  }
} catch (const tokload::Error& error) {
  std::cerr << error.what();
  return 1;
}
