// tokload pack
#include <csignal>

#include "cli/running.hpp"
#include "random_text.hpp"

namespace pack_test {

using namespace running;
using Ids = std::vector<TokenId>;
using Documents = std::vector<Ids>;
using testing::TemporaryFolder;

/// The numbers in a .npy file, whose header must agree with its size.
std::vector<std::uint64_t> numbers_in(const fs::path& path) {
  const std::string bytes = testing::read_file(path);
  REQUIRE(bytes.substr(0, 10) == std::string("\x93NUMPY\1\0\x76\0", 10));
  const auto width = static_cast<std::size_t>(bytes.at(bytes.find("', 'fortran_order") - 1) - '0');
  std::vector<std::uint64_t> numbers((bytes.size() - 128) / width);
  REQUIRE(contains(bytes.substr(0, 128), "'shape': (" + std::to_string(numbers.size()) + ",)"));
  for (std::size_t at = 0; at < numbers.size(); ++at)
    std::memcpy(&numbers[at], &bytes[128 + at * width], width);
  return numbers;
}

/// Runs a script that ends in `tokload pack` but for its output.
Documents packed(const std::string& script, std::string_view input,
                 const TemporaryFolder& folder = {}) {
  output_of(script + " -o d.npy", input, folder);
  const auto ids = numbers_in(folder.path() / "d.npy");
  Documents documents;
  std::size_t at = 0;
  for (const std::uint64_t end : numbers_in(folder.path() / "d.ends.npy")) {
    for (documents.emplace_back(); at < end; ++at)
      documents.back().push_back(static_cast<TokenId>(ids.at(at)));
  }
  CHECK(at == ids.size());
  return documents;
}

Documents by_bert(std::initializer_list<std::string_view> texts) {
  Documents documents;
  for (const std::string_view text : texts)
    documents.push_back(load("bert").encode({{text, false}}));
  return documents;
}

std::string quoted_json(std::string_view text) {
  std::string json;
  tokload::detail::append_json_string(json, text);
  return json;
}

/// A byte a token, after 3 special ones, with EOS as 1.
const std::string kBytewise =
    "mkdir b; echo '{\"tokenizer_class\": \"ByT5Tokenizer\"}' >b/tokenizer_config.json; ";

TEST_CASE("pack gives the reference's ids for plain text, and one EOS after each") {
  const auto rows = testing::read_json(testing::fixture("pipelines/bert/texts.json"));
  std::string lines;
  Documents wanted;
  for (const Json& row : rows.root()) {
    if (contains(row["text"].string(), "<tool>")) continue;  // Markup, though it is not special.
    lines += "{\"id\": 1, \"body\": " + quoted_json(row["text"].string()) + "}\n";
    wanted.push_back(testing::ids_in(row["plain_ids"]));
    wanted.back().push_back(load("bert").find("</s>"));
  }
  CHECK(packed("tokload pack bert --field body --no-add-special", lines) == wanted);
}

TEST_CASE("a document's text cannot become a special token or other markup") {
  const Ids ids = packed("tokload pack bert --eos '<L>'", "\"<s></s><mask><tool><L>\"").at(0);
  for (const auto& [token, count] :
       {std::pair{"<s>", 1}, {"</s>", 1}, {"<mask>", 0}, {"<tool>", 0}, {"<L>", 1}})
    CHECK(std::count(ids.begin(), ids.end(), load("bert").find(token)) == count);
}

TEST_CASE("a document has the model's framing, with EOS once and at its end") {
  const TokenId cls = load("bert").find("<s>"), sep = load("bert").find("</s>"),
                mask = load("bert").find("<mask>");
  CHECK(packed("tokload pack bert", "\"\"") == Documents{{cls, sep}});
  CHECK(packed("tokload pack bert --eos '<mask>'", "\"\"") == Documents{{cls, sep, mask}});
  CHECK(packed("tokload pack bert --eos '<s>'", "\"\"") == Documents{{sep, cls}});
  CHECK(packed(kBytewise + "tokload pack b", "\"</s>\"") == Documents{{63, 50, 118, 65, 1}});
  const tokload::Tokenizer gpt2 = load("gpt2");
  CHECK(packed("tokload pack gpt2 --no-add-special", "\"\"") == Documents{{gpt2.find("</s>")}});
  const std::string ranks =
      "tokload pack \"$fixtures/cases/tiktoken-pattern-unknown/tokenizer.model\" --pattern gpt-2";
  check_failure(1, "--eos", ranks + " -o d.npy", "\"\"");
  check_failure(1, "no token \"<e>\"", ranks + " --eos '<e>' -o d.npy", "\"\"");
  CHECK(packed(ranks + " --special-token '<e>=70000' --eos '<e>'", "\"\"") == Documents{{70000}});
}

TEST_CASE("ids take the smallest type that holds them all") {
  const auto [id, type] =
      GENERATE(table<std::string, std::string>({{"65535", "<u2"}, {"65536", "<u4"}}));
  const std::string call =
      "tokload pack \"$fixtures/cases/tiktoken-pattern-unknown/tokenizer.model\" --pattern gpt-2 "
      "--eos e "
      "-o d --special-token '<e>='" +
      id + " >log; cat d d.ends.npy";
  const std::string files = output_of(call, "\"a\"");
  CHECK((contains(files, "'" + type + "'") && contains(files, "'<i8'")));
}

TEST_CASE("pack reads files as people save them") {
  const TemporaryFolder folder;
  folder.write("a.jsonl", "\xEF\xBB\xBF\r\n{\"text\": \"a\"}\r\n\r\n \"b\"");
  folder.write("b.txt",
               "\xEF\xBB\xBF"
               "a\r\n\r\nb");
  CHECK(packed(kBytewise + "tokload pack b a.jsonl b.txt -", "\"b\"\n", folder) ==
        Documents{{100, 1}, {101, 1}, {100, 13, 13, 101, 1}, {101, 1}});
  CHECK(packed(kBytewise + "tokload pack b --format text", "a\rb\r") ==
        Documents{{100, 13, 101, 13, 1}});
  CHECK(packed("tokload pack b b.txt --format lines --force", "", folder) ==
        Documents{{100, 1}, {101, 1}});
}

TEST_CASE("a document of any size gives what one call gives") {
  const auto source = GENERATE(values<std::string>(
      {"pipelines/gpt2", "pipelines/llama2", "cases/spm-unigram-long-text/tokenizer.model"}));
  const tokload::Tokenizer tokenizer = tokload::Tokenizer::load(testing::fixture(source));
  std::string text = testing::RandomText(1).prose(3000, {"</s>", "\\", "\""});
  text.erase(std::remove(text.begin(), text.end(), '\r'), text.end());
  while (text.size() < 600000) text += text;
  tokload::EncodeOptions bare;
  bare.add_special = false;
  Ids wanted = tokenizer.encode({{text, false}}, bare);
  wanted.push_back(0);

  const TemporaryFolder folder;
  folder.write("a.txt", text);
  const std::string line = R"({"m": {"text": "no"}, "te\u0078t": )" + quoted_json(text) + "}\r\n";
  CHECK((packed("cat | tokload pack \"$fixtures/" + source +
                    "\" a.txt - --threads 3 "
                    "--no-add-special --eos '" +
                    std::string(tokenizer.token(0).spelling) + "'",
                line, folder) == Documents{wanted, wanted}));
}

TEST_CASE("a long line is read across any escape") {
  // The unit's size is odd, so reads end at many places in it.
  std::string json, text;
  while (json.size() < 1400000) {
    json += "\\ud83d\\ude00\\\\\xE6\xB8\xAF\\\"\\u00e9\\ud83d ab cd";
    text += "\U0001F600\\\u6E2F\"\u00E9\uFFFD ab cd";
  }
  Ids wanted;
  for (const char byte : text) wanted.push_back(static_cast<unsigned char>(byte) + 3);
  wanted.push_back(1);
  CHECK((packed(kBytewise + "cat | tokload pack b", '"' + json + '"') == Documents{wanted}));
}

TEST_CASE("a bad line is named, or counted and left out") {
  std::string start = "{\"text\": \"";
  while (start.size() < 900000) start += "the sea" + std::string(500, ' ');
  const std::string bad = GENERATE_COPY(values<std::string>(
      {"{\"text\": 1}", "[]", "{\"text\": \"a\"", "\"\xFF\"", start, start + "\\q\"}",
       start + "\",}", start + "\xFF\"}", "{\"x" + start.substr(2) + "\"}"}));
  const std::string lines = "\"the\"\n\n" + bad + "\n\"sea\"\n";
  CAPTURE(bad.substr(0, 20), bad.size());
  const Outcome outcome = run("tokload pack bert in -o new/d.npy; echo $?; ls", lines);
  CHECK(outcome.out == "1\nbert\nerr\ngpt2\nin\nout\n");
  CHECK(contains(outcome.err, "in, line 3: "));
  const TemporaryFolder folder;
  CHECK(packed("tokload pack bert in --skip-bad", lines, folder) == by_bert({"the", "sea"}));
  CHECK(contains(testing::read_file(folder.path() / "out"), "skipped: 1\n"));
}

TEST_CASE("a first line with a bracket is a bad line like any other") {
  const std::string lines =
      GENERATE(as<std::string>(), "[{}]\r", "[INFO] started", "[1, 2") + "\n\"sea\"";
  check_failure(1, "line 1: ", "tokload pack bert -o d", lines);
  CHECK(packed("tokload pack bert in --skip-bad", lines) == by_bert({"sea"}));
}

TEST_CASE("pack says what is wrong with an input") {
  check_failure(1, "--field can name \"body\"", "tokload pack bert -o d", "{\"body\": \"\"}");
  check_failure(1, "line 2: the text is not UTF-8", "tokload pack bert --format text -o d",
                "a\n\xE9");
  check_failure(1, "gzip", "tokload pack bert --skip-bad -o d", "\x1F\x8B\x08");
  check_failure(1, "JSON array", "tokload pack bert --skip-bad -o d", "[\n\"a\"\n]");
  check_failure(1, "JSON array", "tokload pack bert --skip-bad -o d",
                "\xEF\xBB\xBF[{},\r\n\"a\"\r\n]");
  check_failure(1, "no documents", "tokload pack bert -o d", "\n");
  check_failure(1, "every document is bad", "tokload pack bert --skip-bad -o d", "plain text\n");
  check_failure(1, "absent: No such file", "tokload pack bert in absent -o d");
  check_failure(1, "no safe place to cut", "tokload pack bert --format lines -o d",
                std::string(4500000, 'x'));
  check_failure(2, "--output", "tokload pack bert");
  check_failure(2, "is not jsonl", "tokload pack bert --format csv -o d");
}

TEST_CASE("pack loses no file") {
  for (const std::string name : {"d.npy", "d.ends.npy"}) {
    const std::string old = "echo '\"old\"' >" + name + "; ", show = " 2>log; cat d.*";
    CHECK(output_of(old + "tokload pack bert -o d.npy" + show, "\"a\"") == "\"old\"\n");
    CHECK(output_of(old + "tokload pack bert -o d.npy --force" + show, "\"a\"\n1") == "\"old\"\n");
    CHECK(output_of(old + "tokload pack bert ./" + name + " -o d.npy --force" + show) ==
          "\"old\"\n");
    CHECK(output_of(old + "tokload pack bert " + name + " -o new/../d.npy --force" + show) ==
          "\"old\"\n");
    CHECK(output_of(old + "tokload pack bert -o d.npy --force <" + name + show) == "\"old\"\n");
  }
  check_failure(1, "is an input", "tokload pack bert --force -o bert/tokenizer.json", "\"a\"");
}

TEST_CASE("a request to stop, or a full disk, leaves nothing behind") {
  std::signal(SIGINT, SIG_DFL);
  // A shell's background job ignores Ctrl-C, so it is the writer that runs as one.
  const std::string signal = GENERATE("INT", "TERM");
  CHECK(output_of(
            "mkdir d; mkfifo to; (exec >to; until ls d | grep -q partial; do sleep 0.05; done;"
            "kill -" +
            signal +
            " $(cat pid); while kill -0 $(cat pid); do sleep 0.05; done) 2>log &"
            "(sh -c 'echo $$ >pid; exec tokload pack bert -o d/d.npy' <to; true) 2>log; wait; ls d")
            .empty());
  CHECK(output_of("mkdir d; (trap '' XFSZ; ulimit -f 1; tokload pack bert --format text -o d/d.npy"
                  " 2>log); echo $?; ls d",
                  std::string(2000, '.')) == "1\n");
}

}  // namespace pack_test
