#include <tokenizers_cpp.h>

#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) {
  // With no exceptions, a failure gives null and a message.
  if (argc != 2 || tokenizers::Tokenizer::FromBlobJSON("{") ||
      tokload::adapters::last_error().empty()) {
    return 1;
  }
  std::ostringstream json;
  json << std::ifstream(std::string(argv[1]) + "/tokenizer.json").rdbuf();
  const auto tokenizer = tokenizers::HFTokenizer::FromBlobJSON(json.str());
  if (!tokenizer) return 1;
  std::cout << "ids:";
  for (const int id : tokenizer->Encode("Hello, world!", true)) std::cout << ' ' << id;
  std::cout << '\n';
}
