// The built command.
#include "cli/running.hpp"

namespace command_test {

using namespace running;

/// One field of the answers recorded for `bert`, as JSON lines.
std::string recorded_lines(const char* field) {
  const auto rows = testing::read_json(testing::fixture("pipelines/bert/texts.json"));
  std::string lines;
  for (const Json& row : rows.root()) {
    if (row[field].is_array()) lines += "[" + join(testing::ids_in(row[field]), ", ") + "]";
    if (row[field].is_string()) tokload::detail::append_json_string(lines, row[field].string());
    lines += "\n";
  }
  return lines;
}

TEST_CASE("--jsonl gives the reference's answer to each line") {
  const std::string texts = recorded_lines("text"), ids = recorded_lines("ids");
  CHECK(output_of("tokload encode bert --jsonl", texts) == ids);
  CHECK(output_of("tokload encode bert --jsonl --threads 3", texts) == ids);
  CHECK(output_of("tokload encode bert --jsonl --no-add-special --no-parse-special", texts) ==
        recorded_lines("plain_ids"));
  CHECK(output_of("tokload decode bert --jsonl", ids) == recorded_lines("decoded"));
  CHECK(output_of("tokload decode bert --jsonl --stream", ids) == recorded_lines("decoded"));
  CHECK(output_of("tokload decode bert --jsonl --skip-special", ids) ==
        recorded_lines("decoded_skipping"));
}

TEST_CASE("--jsonl reads lines as people save them") {
  CHECK(output_of("tokload encode bert --jsonl --count", "\xEF\xBB\xBF\"\"\r\n\r\n \"the\"") ==
        "2\n3\n");
  CHECK(output_of("tokload encode bert --jsonl").empty());
}

TEST_CASE("--jsonl answers a line before the next is written") {
  CHECK(output_of("mkfifo to from; tokload encode bert --jsonl --count --threads 2 <to >from &"
                  "exec 3>to 4<from; echo '\"the\"' >&3; read a <&4; echo '\"\"' >&3; read b <&4;"
                  "exec 3>&-; wait; echo $a $b") == "3 2\n");
}

TEST_CASE("--jsonl keeps the order of many lines on many threads, up to the first bad one") {
  std::string lines, counts;
  for (std::size_t at = 0; at < 900; ++at) {
    lines += '"' + std::string(at % 7, '.') + '"' + std::string(2000, ' ') + "\n";
    counts += std::to_string(at % 7 + 2) + "\n";
  }
  const Outcome outcome =
      run("tokload encode bert --jsonl --count --threads 4", lines + "1\n" + lines + "2\n");
  CHECK((outcome.out == counts));
  CHECK(contains(outcome.err, "line 901: "));
}

TEST_CASE("a bad line ends --jsonl though the writer stays") {
  CHECK(output_of("mkfifo to; tokload encode bert --jsonl --threads 3 <to 2>log &"
                  "exec 3>to; echo 1 >&3; wait $!; echo $?") == "1\n");
}

TEST_CASE("decode cleans up spaces if asked") {
  const std::string call = "tokload encode gpt2 | tokload decode gpt2 --clean-up-spaces";
  CHECK(output_of(call, "do n't , she 's ") == "don't, she's ");
  CHECK(output_of(call + " --stream", "do n't , she 's ") == "don't, she's ");
}

TEST_CASE("encode takes an argument, standard input or files") {
  const tokload::Tokenizer bert = load("bert");
  const std::string ids = join(bert.encode("the sea")) + "\n";
  CHECK(output_of("tokload encode bert 'the sea'") == ids);
  CHECK(output_of("tokload encode bert", "the sea") == ids);
  CHECK(output_of("tokload encode bert --file in -f -", "the sea") == ids + ids);
  CHECK(output_of("tokload encode bert --count -f in -f in", "the") == "3 in\n3 in\n");
  CHECK(output_of("tokload encode bert --count ''", "not read") == "2\n");
  for (const std::string text : {"decode", "[a,b]", "--count", "++"}) {
    CHECK(output_of("tokload encode bert -- '" + text + "'") == join(bert.encode(text)) + "\n");
  }
}

TEST_CASE("--offsets counts bytes") {
  const std::string the = std::to_string(load("bert").find("the"));
  const std::string call = "tokload encode bert --no-add-special --offsets";
  CHECK(output_of(call, " th\xC3\xA9") == the + "\t1\t5\n");
  CHECK(output_of(call + " --jsonl", "\" th\\u00e9\"") ==
        "{\"ids\": [" + the + "], \"offsets\": [[1, 5]]}\n");
}

TEST_CASE("a text of several blocks gives what one call gives") {
  const char* const name = GENERATE("bert", "gpt2");
  const std::string filler(300, ' ');
  std::string text;
  while (text.size() < 2200000) text += "the caf\xC3\xA9 <s>" + filler;
  const tokload::Encoding whole = load(name).encode_full(text).value();
  std::string table;
  for (std::size_t at = 0; at < whole.ids.size(); ++at) {
    table += std::to_string(whole.ids[at]) + "\t" + std::to_string(whole.offsets[at].begin) + "\t" +
             std::to_string(whole.offsets[at].end) + "\n";
  }
  const std::string call = std::string("cat | tokload encode ") + name;
  CHECK((output_of(call, text) == join(whole.ids) + "\n"));
  CHECK((output_of(call + " --offsets", text) == table));
}

TEST_CASE("a chosen language frames a text of several blocks as it does a short one") {
  const std::string call = "tokload encode \"$fixtures\"/cases/family-mbart";
  const std::string text = GENERATE(std::string("the"), "the" + std::string(1100000, ' '));
  const std::string before = output_of(call + "-50 --language de_DE --target", text);
  const std::string after = output_of(call + " --language de_DE", text);
  CHECK(tokload::detail::starts_with(before, "153 8 "));
  CHECK(tokload::detail::ends_with(after, " 2 153\n"));
}

TEST_CASE("a text with no safe cut is encoded whole") {
  const std::string word(2200000, 'x');
  CHECK(output_of("tokload encode bert", word) == join(load("bert").encode(word)) + "\n");
}

TEST_CASE("decode gives back exactly what was encoded") {
  const std::string text = "caf\xC3\xA9 \xF0\x9F\xA6\x80\r\n";
  CHECK(output_of("tokload encode gpt2 | tokload decode gpt2", text) == text);
  CHECK(output_of("tokload encode gpt2 | tokload decode gpt2 --stream", text) == text);
  CHECK(output_of("tokload decode gpt2 $(tokload encode gpt2)", text) == text);
  CHECK(output_of("tokload decode gpt2 '[" + join(load("gpt2").encode(text), ", ") + "]'") == text);

  std::string many;
  while (many.size() < 400000) many += text;
  CHECK((output_of("tokload encode gpt2 >ids; tokload decode gpt2 --stream <ids", many) == many));
}

TEST_CASE("JSON output is UTF-8 even for half a character") {
  const std::string half = std::to_string(load("gpt2").find_bytes("\xE4"));
  CHECK(output_of("tokload decode gpt2 --jsonl " + half) == "\"\xEF\xBF\xBD\"\n");
}

const std::string kControls = "a\x1B[2J\xC2\x9B\x7F\a\r\n\t\xC3\xA9";
const std::string kControlsShown = "a\\x1B[2J\\xC2\\x9B\\x7F\\x07\\r\n\t\xC3\xA9";
const std::string kControlsInJson = "\"a\\u001b[2J\\u009b\\u007f\\u0007\\r\\n\\t\xC3\xA9\"";

TEST_CASE("a terminal shows a text's controls, and a pipe gets them exactly") {
  const tokload::Tokenizer gpt2 = load("gpt2");
  std::vector<TokenId> bytes;  // So that a stream gets U+009B in two halves.
  for (const char byte : kControls) bytes.push_back(gpt2.find_bytes({&byte, 1}));
  const std::string ids = join(bytes);
  for (const std::string& flags : {std::string(), std::string("--stream"), ids}) {
    CHECK(shown_by("tokload decode gpt2 " + flags, ids) == kControlsShown + "\n");
    CHECK(output_of("tokload decode gpt2 " + flags, ids) == kControls);
  }
  CHECK(output_of("tokload decode gpt2 --jsonl " + ids) == kControlsInJson + "\n");
  CHECK(shown_by("tokload decode gpt2 --jsonl " + ids) == kControlsInJson + "\n");

  const std::string chat = "printf '{{ x }}' >t; tokload chat gpt2 --template t --text";
  const std::string request =
      R"({"messages": [{"role": "user", "content": ""}], "x": )" + kControlsInJson + "}";
  CHECK(shown_by(chat, request) == kControlsShown);
  CHECK(output_of(chat, request) == kControls);
  // As in Python, a template's JSON leaves DEL and C1 as they are.
  CHECK(output_of("printf '{{ x | tojson }}' >t; tokload chat gpt2 --template t --text", request) ==
        "\"a\\u001b[2J\xC2\x9B\x7F\\u0007\\r\\n\\t\xC3\xA9\"");
}

TEST_CASE("no subcommand lets a name or a message command a terminal") {
  const std::string call =
      GENERATE("inspect \"$x\"", "inspect \"$x\" --json", "check \"$x\"", "check \"$x\" --json",
               "convert gpt2 --to json -o \"new$x/\"", "repair gpt2 -o \"new$x\"",
               "encode gpt2 \"$x\"", "encode gpt2 --count -f in -f \"$x/tokenizer.json\"",
               "encode gpt2 -f \"absent$x\"", "decode gpt2 \"$x\"", "\"$x\"",
               "encode gpt2 \"--$x\"", "encode \"absent$x\"", "chat gpt2 --template t");
  const std::string shown = shown_by(
      "x=$(printf 'a\\033]0;\\302\\233\\007'); cp -R gpt2 \"$x\";"
      "echo \"{{ raise_exception('$x') }}\" >t; NO_COLOR=1 tokload " +
          call,
      R"({"messages": [{"role": "user", "content": ""}]})");
  CAPTURE(call, shown);
  CHECK(shown.find_first_of("\x1B\x9B\a") == shown.npos);
  CHECK((contains(shown, "\\x1B") || contains(shown, "\\u001b")));
}

TEST_CASE("the command's own colours reach a terminal") {
  CHECK(contains(shown_by("NO_COLOR= TERM=xterm tokload encode gpt2 a"), "ma\x1B[0m"));
}

TEST_CASE("inspect reports facts, for programs and for people") {
  const testing::TemporaryFolder folder;
  const std::string call = "tokload inspect \"$fixtures/cases/stop-ids-list\"";
  output_of(call + " --json", "", folder);
  const auto got = testing::read_json(folder.path() / "out");
  const auto about = testing::read_json(testing::fixture("cases/stop-ids-list/case.json"));
  for (const Json& wanted : about["info"]) {
    INFO(wanted.key());
    CHECK(got[wanted.key()].text() == wanted.text());
    CHECK(testing::ids_in(got[wanted.key()]) == testing::ids_in(wanted));
  }
  CHECK(got["notes"].is_array());
  CHECK(contains(output_of(call), "generation_config.json"));
}

TEST_CASE("options supply what a source lacks") {
  const std::string call =
      "tokload encode \"$fixtures/cases/tiktoken-pattern-unknown/tokenizer.model\" ";
  check_failure(1, "--pattern", call + "x");
  CHECK(output_of(call + "--pattern gpt-2 --special-token '[A,B]=900' --special-token '<a=b>=901'"
                         " '<a=b>[A,B]' --no-add-special") == "901 900\n");
  CHECK(contains(output_of("tokload inspect bert --json --model-vocab-size 999"),
                 "\"model_vocab_size\": 999,"));
}

TEST_CASE("a model id is found in the Hugging Face cache") {
  const auto [setting, cache] = GENERATE(table<std::string, std::string>({
      {"", ".cache/huggingface/hub"},
      {"XDG_CACHE_HOME=x", "x/huggingface/hub"},
      {"XDG_CACHE_HOME=x HF_HOME='~/h'", "h/hub"},
      {"HF_HOME=h HF_HUB_CACHE=c", "c"},
      {"A=a B=b HF_HOME='$A/${B}c/$unset'", "a/bc/$unset/hub"},
  }));
  const testing::TemporaryFolder folder;
  const std::string model = cache + "/models--owner--name-1.5";
  folder.write(model + "/refs/main", "0123abc");
  folder.write(model + "/snapshots/fff/tokenizer.json", "another revision");
  folder.write(model + "/snapshots/0123abc/tokenizer.json",
               testing::read_file(testing::fixture("pipelines/bert/tokenizer.json")));
  CHECK(output_of(setting + " tokload encode owner/name-1.5 the --count", "", folder) == "3\n");
}

TEST_CASE("a model in Ollama's store is mended outside it") {
  const auto [setting, store] = GENERATE(
      table<std::string, std::string>({{"", ".ollama/models"}, {"OLLAMA_MODELS=' \"s\" '", "s"}}));
  const testing::TemporaryFolder folder;
  const std::string digest(64, 'a');
  folder.write(store + "/manifests/registry.ollama.ai/library/small/3b",
               R"({"layers": [{"mediaType": "application/vnd.ollama.image.model", )"
               R"("digest": "sha256:)" +
                   digest + "\"}]}");
  folder.write(
      store + "/blobs/sha256-" + digest,
      testing::read_file(testing::fixture("cases/seed-gguf-gpt2-no-merges-alone/model.gguf")));
  CHECK(contains(run(setting + " tokload check small:3b", "", folder).out, " -o model-fixed.gguf"));
  CHECK(contains(
      output_of(setting + " tokload repair small:3b -o a.gguf && tokload check a.gguf", "", folder),
      "no problems"));
}

TEST_CASE("a bad source or input gives status 1, and says where") {
  check_failure(1, "hf download owner/name ", "tokload encode owner/name x");
  check_failure(1, "absent.gguf", "tokload inspect absent.gguf");
  check_failure(1, "absent.txt: No such file", "tokload encode bert --file absent.txt");
  check_failure(1, "line 2: expected a JSON string", "tokload encode bert --jsonl", "\"a\"\n1\n");
  check_failure(1, "line 1: ", "tokload encode bert --jsonl", "\"a\n");
  check_failure(1, "line 1: item 2", "tokload decode bert --jsonl", "[1, 4294967297]\n");
  check_failure(1, "\"1x\" is not a token id", "tokload decode bert", "1 1x");
  check_failure(1, "99999", "tokload decode bert 99999");
  check_failure(1, "99999", "tokload decode bert --stream 99999");
  check_failure(1, "cannot write", "tokload encode bert the >&-");
  CHECK(run("tokload encode bert --jsonl --count", "\"the\"\n1\n").out == "3\n");
}

TEST_CASE("a wrong call gives status 2") {
  check_failure(2, "subcommand", "tokload");
  check_failure(2, "is not a subcommand", "tokload encdoe x");
  check_failure(2, "unknown", "tokload unknown");
  check_failure(2, "SOURCE", "tokload encode");
  check_failure(2, "--unknown", "tokload encode bert --unknown");
  check_failure(2, "--threads", "tokload encode bert --threads many");
  check_failure(2, "not both", "tokload encode bert x --file in");
  check_failure(2, "not both", "tokload encode bert x --count --offsets");
  CHECK(contains(output_of("tokload encode --help"), "--offsets"));
  CHECK(output_of("tokload --version") == "tokload " TOKLOAD_VERSION "\n");
}

TEST_CASE("chat prints a conversation's ids or its prompt") {
  const auto requests = testing::read_json(testing::fixture("chat/requests.json"));
  const auto ids = testing::read_json(testing::fixture("chat/ids.json"));
  const std::string chat = "tokload chat \"$fixtures/chat/tokenizer\"";
  CHECK(output_of(chat, requests.root().at(0).string()) ==
        join(testing::ids_in(ids.root().at(0))) + "\n");

  const char* request = R"({"messages": [{"role": "user", "content": "<pad>"}], "x": "<pad>"})";
  const std::string own =
      "printf '{{ messages[0].content }}{{ x }}\\r\\n' >t; " + chat + " --template t";
  CHECK(output_of(own + " --text", request) == "<pad><pad>");
  const std::string pad =
      std::to_string(tokload::Tokenizer::load(testing::fixture("chat/tokenizer")).find("<pad>"));
  CHECK(output_of(own + " --trust user", request) == pad + " " + pad + "\n");
  CHECK(!contains(output_of(own + " --distrust x", request), pad));
  CHECK(contains(output_of(chat + " --text --template-name tool_use", request), "Tools:"));

  check_failure(1, "\"messages\"", chat, "{}");
  check_failure(1, "no chat template", "tokload chat bert", request);
  check_failure(1, "absent", chat + " --template absent", request);
  check_failure(1, "line 1, column 19: No",
                "echo '{{ raise_exception(\"No\") }}' >t; " + chat + " --template t", request);
  check_failure(2, "not both", own + " --template-name default", request);
}

TEST_CASE("chat fits a request, masks the assistant's ids and tells what a template takes") {
  const std::string chat = "tokload chat \"$fixtures/chat/tokenizer\"";
  const char* request = R"({"messages": [{"role": "user", "content": "When is high water?"},
      {"role": "assistant", "content": "At six."}, {"role": "user", "content": "A"}]})";
  CHECK(output_of(chat + " --text --max-tokens 9", request) == "<s><|user|>\nA<|end|>\n");
  check_failure(1, "may have 2", chat + " --max-tokens 2", request);

  const auto masks = testing::read_json(testing::fixture("chat/masks.json"));
  const auto& one = masks.root().at(0);
  CHECK(output_of("cat >t <<'END'\n" + std::string(one["template"].string()) + "\nEND\n" + chat +
                      " --template t --assistant-mask",
                  one["request"].string()) ==
        join(testing::ids_in(one["ids"])) + "\n" + join(testing::ids_in(one["mask"])) + "\n");
  check_failure(2, "not both", chat + " --text --assistant-mask", request);
  CHECK(contains(output_of(chat + " --supports"),
                 R"({"system": true, "tools": true, "tool_calls": false, )"));
}

TEST_CASE("reply prints the message in text or ids, whole or streamed") {
  const std::string reply = "tokload reply \"$fixtures/chat/tokenizer\"";
  const auto input = [](const std::string& output) {
    return R"({"request": {"messages": [{"role": "user", "content": "Hi"}]}, "output": )" + output +
           "}";
  };
  const std::string message = R"({"role": "assistant", "content": "tide", "finish_reason": "stop"})"
                              "\n";
  for (const char* output : {R"(" tide<|end|>more")", "[310, 306, 310]"}) {
    CHECK(output_of(reply, input(output)) == message);
    CHECK(output_of(reply + " --stream", input(output)) == message);
    CHECK(output_of(reply + " --deltas", input(output)) == "{\"content\": \"tide\"}\n" + message);
  }
  check_failure(1, "\"output\": text or ids", reply, input("null"));
  check_failure(1, "output: item 1 is not a token id", reply, input("[0.5]"));
  check_failure(1, "cannot be derived",
                "echo '{{ messages[0].content }}' >t; " + reply + " --template t", input("[]"));
}

TEST_CASE("convert writes files that encode as their source does") {
  for (const std::string target : {"json", "gguf", "compiled"}) {
    CHECK(output_of("tokload convert \"$fixtures/cases/seed-merges-strings\" --to " + target +
                    " -o new >log; tokload encode new 'a b'") ==
          output_of("tokload encode \"$fixtures/cases/seed-merges-strings\" 'a b'"));
  }
  check_failure(1, "--force", "touch new; tokload convert gpt2 --to compiled -o new");
  check_failure(1, "--allow-lossy", "tokload convert bert --to gguf -o new");
  check_failure(2, "is not json", "tokload convert gpt2 --to yaml -o new");
  check_failure(2, "only with", "tokload convert gpt2 --to gguf --merges pairs -o new");
  // A limit on the size of files stands in for a full disk.
  CHECK(output_of("mkdir d; (trap '' XFSZ; ulimit -f 8; tokload convert gpt2 --to compiled -o "
                  "d/new 2>log); echo $?; ls d") == "1\n");
}

TEST_CASE("check's command can be pasted, whatever the path holds") {
  for (const char* name : {"plain.gguf", "-a b'; touch hit; '$(touch hit)`touch hit`\\*\".gguf"}) {
    const testing::TemporaryFolder folder;
    folder.write(name, testing::read_file(
                           testing::fixture("cases/seed-gguf-gpt2-no-merges-alone/model.gguf")));
    const std::string out = output_of(
        "for f in *.gguf; do tokload check -- \"$f\" >log; echo $?; done; grep '^    tokload' log "
        "| sh;"
        " tokload check --json ./*-fixed.gguf; test ! -e hit",
        "", folder);
    CHECK(contains(out, "1\nMended: Restore "));
    CHECK(contains(out, "{\"ok\": true, \"findings\": []}\n"));
  }
}

TEST_CASE("check and repair advise in flags, and repeat the options that were given") {
  const std::string copy = "cp \"$fixtures/cases/seed-gguf-no-merges-no-scores/model.gguf\" .; ";
  CHECK(contains(run(copy + "tokload check model.gguf").out, "with --from FOLDER."));
  check_failure(1, "with --from FOLDER", copy + "tokload repair model.gguf -o new");
  check_failure(1, "--from is only for a GGUF", "tokload repair gpt2 --from bert -o new");
  CHECK(contains(run("tokload check \"$fixtures/cases/tiktoken-pattern-unknown\"").out,
                 "--pattern NAME|REGEX"));
  CHECK(contains(output_of("tokload check gpt2/ --special-token '<a>=900'"),
                 "    tokload convert gpt2/ -o gpt2-fixed/ --special-token='<a>=900' --to json "
                 "--merges strings\n"));
}

}  // namespace command_test
