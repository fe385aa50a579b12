// encode SOURCE PATTERN: prints the ids of standard input, with and without special tokens.
#include <iostream>
#include <iterator>
#include <string>
#include <tokload/tokload.hpp>

int main(int, char** argv) try {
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
