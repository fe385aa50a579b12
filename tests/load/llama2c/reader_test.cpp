#include "load/loading.hpp"

namespace llama2c_test {

using namespace testing;
using namespace tokload;

TEST_CASE("llama2.c's tokenizer has Llama's roles, and adds BOS") {
  const Tokenizer tokenizer = load(files_of("llama2c-trained")).value();
  const Info& info = tokenizer.info();
  CHECK(info.format == Format::Llama2c);
  CHECK(Ids{info.roles.unk, info.roles.bos, info.roles.eos} == Ids{0, 1, 2});
  CHECK(tokenizer.decode(tokenizer.encode("the caf\xC3\xA9\n")) == "<s> the caf\xC3\xA9\n");
}

TEST_CASE("a tokenizer.bin that is cut off is refused") {
  const std::string whole = files_of("llama2c-trained").at("tokenizer.bin");
  check_refusal(load({{"tokenizer.bin", whole.substr(0, whole.size() - 1)}}), {"cut off", "499"});
  check_refusal(load({{"tokenizer.bin", whole.substr(0, whole.find("<0xFF>") + 6)}}),
                {"cut off", "259 tokens"});
}

TEST_CASE("ExecuTorch's tokenizer.bin is held to its header") {
  const std::string pieces = files_of("llama2c-trained").at("tokenizer.bin");
  const auto with_header = [&](std::uint32_t size, std::uint32_t bos, std::uint32_t eos) {
    return load({{"tokenizer.bin", Gguf::raw(size) + Gguf::raw(bos) + Gguf::raw(eos) + pieces}});
  };
  CHECK(with_header(500, 1, 2).value().info().vocab_size == 500);
  check_refusal(with_header(512, 1, 2), {"cut off", "500 of 512"});
  check_refusal(with_header(500, 2, 1), {"BOS and EOS"});
}

TEST_CASE("Llama 2's tokenizer.bin gives the ids of its SentencePiece model", "[real]") {
  const Tokenizer source =
      load({{"model", read_file(real_data() / "models/llama2/tokenizer.model")}}).value();
  std::string bin = Gguf::raw<std::uint32_t>(27);
  for (TokenId id = 0; id < 32000; ++id) {
    const Token token = source.token(id);
    std::string text = detail::replace_all(token.spelling, detail::utf8::kSpaceMark, " ");
    if (token.kind == TokenKind::Control && id != 0) text = "\n" + text + "\n";
    bin +=
        Gguf::raw(static_cast<float>(token.score)) + Gguf::raw(detail::to_u32(text.size())) + text;
  }
  check_same_ids(load({{"tokenizer.bin", bin}}).value(), source);
}

}  // namespace llama2c_test
