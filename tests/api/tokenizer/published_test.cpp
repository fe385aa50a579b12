// Published tokenizers on real text, in $TOKLOAD_TEST_DATA/models/*/ and $TOKLOAD_TEST_DATA/text/.
// tools/record/published.py recorded checksums of the references' answers.
#include <array>

#include "testing.hpp"
#include "tokload/detail/support/utf8.hpp"
#include "tokload/tokload.hpp"

namespace published_test {

using namespace tokload;
using detail::Json;
namespace fs = std::filesystem;

constexpr std::size_t kSamples = 16, kSampleBytes = 2048;

/// CRC-32, as zlib computes it.
class Checksum {
 public:
  Checksum& add(std::string_view bytes) {
    static const std::array<std::uint32_t, 256> table = make_table();
    for (const char byte : bytes)
      state_ = table[(state_ ^ detail::byte_of(byte)) & 255] ^ state_ >> 8;
    return *this;
  }
  template <class Numbers>
  void add_numbers(const Numbers& numbers) {
    add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]});
  }
  [[nodiscard]] std::string text() const { return std::to_string(~state_); }

 private:
  static std::array<std::uint32_t, 256> make_table() {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t value = byte;
      for (int bit = 0; bit < 8; ++bit) value = value >> 1 ^ (value & 1) * 0xEDB88320;
      table[byte] = value;
    }
    return table;
  }

  std::uint32_t state_ = 0xFFFFFFFF;
};

struct SampledText {
  std::string name, checksum;
  std::vector<std::string> samples;
};

SampledText sample(const fs::path& path) {
  const std::string text = testing::read_file(path);
  SampledText sampled{path.filename().string(), Checksum().add(text).text(), {}};
  for (std::size_t at = 0; at < kSamples; ++at) {
    std::size_t begin = text.size() / kSamples * at;
    const std::size_t end =
        detail::utf8::char_start(text, std::min(begin + kSampleBytes, text.size()));
    while (detail::utf8::is_continuation(text[begin])) ++begin;
    sampled.samples.push_back(text.substr(begin, end - begin));
  }
  return sampled;
}

/// The models' files that have one of these extensions.
std::vector<fs::path> model_files(std::initializer_list<fs::path> extensions) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(testing::real_data() / "models")) {
    const fs::path extension = entry.path().extension();
    if (std::count(extensions.begin(), extensions.end(), extension) > 0) files.push_back(entry);
  }
  REQUIRE(!files.empty());
  return files;
}

void check_text(const Tokenizer& tokenizer, const SampledText& text, const Json& wanted) {
  INFO(text.name);
  FullOptions options;
  options.add_special = options.parse_special = tokenizer.info().format == Format::TokenizerJson;
  Checksum ids, offsets, decoded;
  for (const std::string& part : text.samples) {
    const std::vector<TokenId> encoded = tokenizer.encode(part, options);
    ids.add_numbers(encoded);
    decoded.add(tokenizer.decode(encoded));
    if (wanted["offsets"])
      offsets.add_numbers(tokenizer.encode_full(part, options).value().offsets);
  }
  CHECK(ids.text() == std::string(wanted["ids"].text()));
  CHECK(decoded.text() == std::string(wanted["decoded"].text()));
  if (wanted["offsets"]) CHECK(offsets.text() == std::string(wanted["offsets"].text()));
}

TEST_CASE("published tokenizers give the references' ids, offsets and text", "[real]") {
  const std::vector<fs::path> files = model_files({".json", ".model"});
  const detail::JsonDocument recorded = testing::read_json(testing::fixture("published.json"));
  std::vector<SampledText> texts;
  for (const fs::path& path : testing::list_folder(testing::real_data() / "text")) {
    if (path.extension() == ".txt") texts.push_back(sample(path));
  }

  std::size_t compared = 0;
  for (const fs::path& path : files) {
    INFO(path);
    const std::string bytes = testing::read_file(path);
    const std::string checksum = Checksum().add(bytes).text();
    for (const Json& row : recorded.root()) {
      if (row["file"].text() != checksum) continue;
      const Result<Tokenizer> tokenizer = Tokenizer::try_load_memory(bytes);
      if (!tokenizer) FAIL_CHECK(tokenizer.error().what());
      for (const SampledText& text : texts) {
        const Json& wanted = row["texts"][text.checksum];
        if (!tokenizer || !wanted) continue;
        check_text(*tokenizer, text, wanted);
        ++compared;
      }
    }
  }
  CHECK(compared > 0);
}

TEST_CASE("llama.cpp's vocabularies give the ids published with them", "[real]") {
  constexpr std::string_view kSeparator = "\n__ggml_vocab_test__\n";
  EncodeOptions plain;
  plain.add_special = plain.parse_special = false;
  for (fs::path path : model_files({".inp"})) {
    INFO(path);
    const std::string texts = testing::read_file(path);
    std::istringstream answers(testing::read_file(path.replace_extension(".out")));
    const Tokenizer tokenizer = Tokenizer::load(path.replace_extension());
    std::size_t begin = 0;
    for (std::string line; std::getline(answers, line);) {
      const std::string text = texts.substr(begin, texts.find(kSeparator, begin) - begin);
      begin += text.size() + kSeparator.size();
      CAPTURE(text);
      std::istringstream numbers(line);
      std::vector<TokenId> ids;
      for (TokenId id = 0; numbers >> id;) ids.push_back(id);
      CHECK(tokenizer.encode(text, plain) == ids);
    }
  }
}

}  // namespace published_test
