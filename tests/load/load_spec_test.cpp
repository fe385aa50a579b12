// Every format, damaged in every usual way, is refused with its name or loads and works. Saved
// again by another program, it gives the same ids.
#include <set>

#include "exercise.hpp"
#include "load/json_editing.hpp"
#include "load/loading.hpp"
#include "random_text.hpp"

namespace load_spec_test {

using namespace tokload;
using namespace testing;

Files files_in(const fs::path& folder) {
  Files files;
  for (const fs::path& path : list_folder(folder)) {
    const fs::path stem = path.stem();
    if (stem == "case" || stem == "texts" || stem == "shapes") continue;
    files[path.filename().string()] = read_file(path);
  }
  return files;
}

/// The ids of a text with every added token, and that text decoded.
std::pair<Ids, std::string> behaviour_of(const Tokenizer& tokenizer) {
  std::string text(kMixedText);
  for (const AddedToken& token : tokenizer.info().added_tokens) text += token.content + " the";
  const Result<Ids> ids = tokenizer.try_encode(text);
  return ids ? std::pair(*ids, tokenizer.decode(*ids)) : std::pair(Ids(), std::string());
}

/// The refusal names one of the files, since a fault in one can show in another.
std::optional<Tokenizer> check_outcome(const Result<Tokenizer>& result, const Files& files) {
  if (result) {
    CHECK(std::string(exercise(*result)) == "");
    return *result;
  }
  const std::string message = result.error().what();
  const auto is_named = [&](const auto& file) { return contains(message, file.first); };
  CAPTURE(message);
  CHECK((is_presentable(result.error()) && std::any_of(files.begin(), files.end(), is_named)));
  return std::nullopt;
}

/// Calls `visit(place, value)` for the values within `parent`, but only the ends of a long list.
/// A place holds the types of the stages on the way, and no positions.
template <class Visit>
void for_each_value(const Json& parent, const std::string& place, const Visit& visit) {
  const bool is_list = parent.is_array() || parent.size() > 20;
  std::size_t at = 0;
  for (const Json& child : parent) {
    if (++at > 1 && at < parent.size() && parent.size() > 20) continue;
    const std::string own = place + "/" + std::string(parent["type"].string()) +
                            (parent.size() <= 2 && is_list && child.size() == 0 ? std::to_string(at)
                             : is_list ? ""
                                       : "." + std::string(child.key()));
    visit(own, child);
    for_each_value(child, own, visit);
  }
}

TEST_CASE("a JSON value that is missing, of another type or out of range") {
  constexpr const char* kBadNumbers[] = {"-1", "4294967296", "3000000", "1e999", "0.5"};
  constexpr const char* kBadStrings[] = {R"("")", R"("\u0000?")"};
  std::set<std::string> tried;
  RandomText random(41);
  for (const fs::path& source : loadable_fixtures()) {
    Files files = files_in(fs::is_directory(source) ? source : source.parent_path());
    std::optional<std::pair<Ids, std::string>> sound;
    for (auto& [name, bytes] : files) {
      const std::string original = bytes;
      const auto document = detail::parse_json(original);
      if (!document) continue;
      const auto damage = [&, &bytes = bytes](const std::string& place, const Json& value) {
        if (!tried.insert(place).second) return;
        if (!sound) sound = behaviour_of(load(files).value());
        const auto load_with = [&](const std::string& replacement) {
          INFO(source << ": " << place << " = " << replacement);
          bytes = JsonRewriter{false, false, "", &value, replacement}.write(document->root());
          return check_outcome(load(files), files);
        };
        load_with(random.below(2) == 0 ? "" : "null");
        const bool is_number = value.type() == Json::Type::Integer;
        if (is_number) load_with(random.one_of(kBadNumbers));
        if (value.type() == Json::Type::String) load_with(random.one_of(kBadStrings));

        const std::string other = value.is_array() || value.is_object() ? "7" : "[[7]]";
        const std::optional<Tokenizer> result = load_with(other);
        // transformers' own files hold fields in many shapes, so they are read leniently.
        const std::string file = place.substr(0, place.find('/'));
        const bool is_strict = contains("tokenizer.json tekken.json vocab.json", file);
        if (result && is_strict && behaviour_of(*result) != *sound) {
          FAIL_CHECK(source << ": " << place << " = " << other << " changes the ids");
        }
      };
      for_each_value(document->root(), name, damage);
      bytes = original;
    }
  }
  CHECK(tried.size() > 300);
}

TEST_CASE("a GGUF key that is missing, of another type or out of range") {
  using Type = Gguf::Type;
  std::set<std::string> tried;
  for (const char* name : {"gguf-end-of-turn-and-implied-bos", "gguf-unigram-charsmap",
                           "gguf-wordpiece", "seed-gguf-llama-scores-no-merges"}) {
    const std::string bytes = files_of(name).at("model.gguf");
    const Gguf sound(bytes);
    const auto expected = behaviour_of(sound.load().value());
    const auto metadata = detail::gguf::parse_metadata(detail::FileBytes::borrow(bytes)).value();
    for (const detail::gguf::Entry& entry : metadata.entries) {
      const std::string key(entry.key);
      CAPTURE(name, key);
      const auto check = [](const Gguf& damaged) {
        return check_outcome(damaged.load(), {{"model.gguf", ""}});
      };
      check(Gguf(sound).erase(key));
      const auto retyped = check(entry.is_array ? Gguf(sound).set(key, 7)
                                                : Gguf(sound).set_strings(key, {"a", "b"}));
      if (retyped) CHECK(behaviour_of(*retyped) == expected);
      if (entry.is_number() && !entry.is_array && tried.insert(key).second) {
        check(Gguf(sound).set(key, Type::I32, Gguf::raw(std::int32_t{-2})));
        check(Gguf(sound).set(key, Type::U64, Gguf::raw(UINT64_MAX)));
        check(Gguf(sound).set(key, Type::F64, std::string(8, '\xFF')));
      } else if (entry.is_number() && entry.is_array && !contains(key, "charsmap")) {
        const std::size_t size = detail::gguf::size_of(entry.type);
        const std::string items(entry.items);
        CHECK(!check(Gguf(sound).set_array(key, entry.type, entry.count - 1, items.substr(size))));
        check(Gguf(sound).set_array(key, entry.type, entry.count, std::string(items.size(), -1)));
      }
    }
  }
}

TEST_CASE("a bad line in a rank file or merges.txt") {
  const std::string ranks = files_of("tiktoken-named-tokenizer-model").at("tokenizer.model");
  for (const char* line : {"enp6 -1", "enp6 99999999999999999999", "enp6 2097151", "enp6 5", "enp6",
                           "enp6 x", "e*p6 900", "enp6 900 1"}) {
    CAPTURE(line);
    check_refusal(load({{"ranks", ranks + line + "\n"}}, with_pattern("gpt-2")), {"ranks: "});
  }
  for (const char* line : {"a zzz", "zzz a", "z q", "a", "a b c", "\xFF a"}) {
    CAPTURE(line);
    Files files = files_of("merges-txt-hash-lines");
    files["merges.txt"] += line + std::string("\n");
    check_refusal(load(files), {"merges.txt", "merge "});
  }
}

TEST_CASE("any file that is cut, or has bytes changed, lost or repeated") {
  RandomText random(42);
  for (const char* name :
       {"spm-unigram-own-normalizer", "family-t5", "gguf-unigram-charsmap", "gguf-wordpiece",
        "seed-gguf-llama-scores-no-merges", "tekken-offset-and-cut", "tiktoken-sparse-special-ids",
        "vocab-merges-added-in-config", "vocab-txt-cased", "precompiled-normalizer",
        "sidecar-old-files", "stop-ids-list"}) {
    const Files sound = files_of(name);
    for (int round = 0; round < 32; ++round) {
      Files files = sound;
      auto& [file, bytes] =
          *std::next(files.begin(), static_cast<std::ptrdiff_t>(random.below(files.size())));
      const std::size_t at = random.below(bytes.size()), count = 1 + random.below(12);
      switch (round % 4) {
        case 0: bytes.resize(at); break;
        case 1: bytes[at] = static_cast<char>(random.below(256)); break;
        case 2: bytes.erase(at, count); break;
        default: bytes.insert(at, bytes.substr(at, count));
      }
      CAPTURE(name, round, file, at);
      check_outcome(load(files, with_pattern(contains(name, "tiktoken") ? "gpt-2" : "")), files);
    }
  }
}

TEST_CASE("JSON that is saved again, under an awkward path, gives the same ids") {
  const JsonRewriter savers[] = {{true, true, "\r\n\t ", nullptr, ""},
                                 {true, false, "", nullptr, ""}};
  const TemporaryFolder temporary;
  std::size_t count = 0;
  for (const fs::path& source : loadable_fixtures()) {
    CAPTURE(source);
    const bool is_folder = fs::is_directory(source);
    const fs::path folder =
        detail::path_from_utf8("mod\xC3\xA8le \xE6\xA8\xA1 (copy) #" + std::to_string(++count));
    for (auto [name, bytes] : files_in(is_folder ? source : source.parent_path())) {
      if (const auto document = detail::parse_json(bytes)) {
        bytes = "\xEF\xBB\xBF" + savers[count % 4 / 3].write(document->root()) + "\r\n";
      }
      temporary.write(folder / name, bytes);
    }
    const fs::path path = temporary.path() / folder / (is_folder ? "" : source.filename());
    CHECK(behaviour_of(Tokenizer::load(path)) == behaviour_of(Tokenizer::load(source)));
  }
}

TEST_CASE("a byte order mark and CRLF change nothing") {
  for (const char* name :
       {"merges-txt-hash-lines", "vocab-txt-cased", "tiktoken-sparse-special-ids",
        "tekken-offset-and-cut", "stop-ids-list"}) {
    Files files = files_of(name);
    for (auto& [file, bytes] : files) bytes = "\xEF\xBB\xBF" + replaced(bytes + "\n", "\n", "\r\n");
    check_ids(load(files, with_pattern(contains(name, "tiktoken") ? "gpt-2" : "")), name);
  }
}

TEST_CASE("a file that is cut off is refused by name") {
  const std::pair<const char*, const char*> subjects[] = {
      {"seed-merges-strings", "tokenizer.json"},      {"tekken-offset-and-cut", "tekken.json"},
      {"spm-unigram-own-normalizer", "spiece.model"}, {"gguf-normalizer-lost", "model.gguf"},
      {"merges-txt-hash-lines", "vocab.json"},        {"merges-txt-hash-lines", "merges.txt"}};
  for (const auto& [name, file] : subjects) {
    Files files = files_of(name);
    const std::string whole = files.at(file);
    for (std::size_t size = 0; size + 40 < whole.size();
         size += size < 40 ? 1 : whole.size() / 61) {
      CAPTURE(name, size);
      files[file] = whole.substr(0, size);
      check_refusal(load(files), {file});
    }
  }
  Files files = files_of("merges-txt-hash-lines");
  std::string& merges = files["merges.txt"];
  merges.resize(merges.rfind('\n', merges.size() - 2) + 1);
  check_refusal(load(files), {"merges.txt is cut off"});

  const std::string ranks = files_of("tiktoken-named-tokenizer-model").at("tokenizer.model");
  for (std::size_t lost = 2; lost < 8; ++lost) {
    check_refusal(load({{"ranks", ranks.substr(0, ranks.size() - lost)}}), {"cut off"});
  }
}

}  // namespace load_spec_test
