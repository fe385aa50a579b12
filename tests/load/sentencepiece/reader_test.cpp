// Small models of every type and option, trained by libsentencepiece and compared with it.
#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

#include <cmath>
#include <cstring>

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/tokload.hpp"

namespace live_test {

using namespace tokload;

class Sentences final : public sentencepiece::SentenceIterator {
 public:
  Sentences() { Next(); }
  bool done() const override { return left_ < 0; }
  void Next() override {
    --left_;
    sentence_ = random_.prose(60);
  }
  const std::string& value() const override { return sentence_; }
  sentencepiece::util::Status status() const override { return {}; }

 private:
  testing::RandomText random_{3};
  std::string sentence_;
  int left_ = 120;
};

std::string train(const std::string& type, const std::string& options) {
  Sentences sentences;
  std::string model;
  const auto status = sentencepiece::SentencePieceTrainer::Train(
      "--minloglevel=2 --num_threads=1 --vocab_size=450 --hard_vocab_limit=false "
      "--character_coverage=0.98 --model_type=" +
          type + " " + options,
      &sentences, &model);
  INFO(status.ToString());
  REQUIRE(status.ok());
  return model;
}

void compare(const std::string& model) {
  sentencepiece::SentencePieceProcessor reference;
  REQUIRE(reference.LoadFromSerializedProto(model).ok());
  const Tokenizer tokenizer = Tokenizer::try_load_memory(model).value();
  const Roles& roles = tokenizer.info().roles;
  CHECK(
      std::vector{roles.unk, roles.bos, roles.eos, roles.pad} ==
      std::vector{reference.unk_id(), reference.bos_id(), reference.eos_id(), reference.pad_id()});

  EncodeOptions plain;
  plain.add_special = plain.parse_special = false;
  testing::RandomText random(4);
  for (int round = 0; round < 150; ++round) {
    const std::string text = round % 3 == 0
                                 ? random.prose(40)
                                 : random.awkward(6, {"<sep>", "<s>", "rain", "\xEF\xAC\x81x"});
    CAPTURE(text);
    const std::vector<TokenId> ids = reference.EncodeAsIds(text);
    const std::vector<TokenId> ours = tokenizer.encode(text, plain);
    if (tokenizer.info().model == ModelKind::Unigram) {
      // Paths of the same tokens tie, and older releases round their sums in another way. The
      // recorded cases hold 0.2.3's choice.
      REQUIRE(std::is_permutation(ours.begin(), ours.end(), ids.begin(), ids.end()));
      REQUIRE(reference.DecodeIds(ours) == reference.DecodeIds(ids));
    } else {
      REQUIRE(ours == ids);
    }
    REQUIRE(tokenizer.decode(ids) == reference.DecodeIds(ids));
  }
}

TEST_CASE("every type of SentencePiece model, with each option, matches libsentencepiece") {
  const testing::TemporaryFolder folder;
  const std::string rules = folder.write("rules.tsv", "74 68\t54 48\n61\t41 41\n").string();
  const std::string identity = "--normalization_rule_name=identity ";
  const std::string option_sets[] = {
      "--user_defined_symbols=<sep>,rain,\xEF\xAC\x81x --control_symbols=<cls>",
      identity +
          "--byte_fallback=true --remove_extra_whitespaces=false "
          "--allow_whitespace_only_pieces=true",
      identity + "--add_dummy_prefix=false --split_by_whitespace=false --unk_surface=?",
      identity +
          "--treat_whitespace_as_suffix=true --unk_id=3 --bos_id=-1 --eos_id=0 --pad_id=1 "
          "--pad_piece=[PAD]",
      "--normalization_rule_tsv=" + rules + " --denormalization_rule_tsv=" + rules};
  for (const char* type : {"unigram", "bpe", "char", "word"}) {
    for (const std::string& options : option_sets) {
      CAPTURE(type, options);
      compare(train(type, options));
    }
  }
}

TEST_CASE("a model with a charsmap has safe cuts, and none inside a rule") {
  const testing::TemporaryFolder folder;
  const std::string rules =  // "e t", "in " and " of" become "X".
      folder.write("rules.tsv", "65 20 74\t58\n69 6E 20\t58\n20 6F 66\t58\n").string();
  for (const std::string& options : {std::string(), "--normalization_rule_tsv=" + rules}) {
    const std::string model = train("bpe", options);
    sentencepiece::SentencePieceProcessor reference;
    REQUIRE(reference.LoadFromSerializedProto(model).ok());
    const Tokenizer tokenizer = Tokenizer::try_load_memory(model).value();
    testing::RandomText random(5);
    std::size_t cuts = 0;
    for (int round = 0; round < 300; ++round) {
      const std::string text = random.prose(40) + " had made the train of " + random.awkward(3);
      const std::size_t cut = tokenizer.last_safe_cut(text.substr(0, random.below(text.size())));
      CAPTURE(options, text, cut);
      EncodeOptions plain;
      plain.add_special = plain.parse_special = false;
      std::vector<TokenId> ids = tokenizer.encode(text.substr(0, cut), plain);
      plain.continues = cut != 0;
      for (const TokenId id : tokenizer.encode(text.substr(cut), plain)) ids.push_back(id);
      REQUIRE(ids == reference.EncodeAsIds(text));
      cuts += cut != 0 ? 1 : 0;
    }
    CHECK(cuts > 30);
  }
}

std::string with_unused_pieces(const std::string& serialized) {
  sentencepiece::SentencePieceProcessor model;
  REQUIRE(model.LoadFromSerializedProto(serialized).ok());
  std::vector<absl::string_view> kept;
  for (int id = 0; id < model.GetPieceSize(); id += 2) kept.emplace_back(model.IdToPiece(id));
  REQUIRE(model.SetVocabulary(kept).ok());
  return model.serialized_model_proto();
}

TEST_CASE("unused pieces match libsentencepiece") {
  for (const char* type : {"unigram", "bpe"}) {
    CAPTURE(type);
    compare(with_unused_pieces(train(type, "--normalization_rule_name=identity")));
  }
}

/// `model` with each score rounded down to a multiple of `step`.
std::string with_tied_scores(std::string model, float step) {
  // A piece is a tag and its size, then a tag, a size and a text, then a tag and the score.
  const auto number = [&](std::size_t at) {
    return std::size_t{static_cast<std::uint8_t>(model[at])};
  };
  for (std::size_t piece = 0; model[piece] == '\n'; piece += 2 + number(piece + 1)) {
    char* const bytes = &model[piece + 5 + number(piece + 3)];
    float score = 0;
    std::memcpy(&score, bytes, sizeof score);
    score = std::floor(score / step) * step;
    std::memcpy(bytes, &score, sizeof score);
  }
  return model;
}

TEST_CASE("merges of equal score match libsentencepiece, with and without unused pieces") {
  const std::string trained = train("bpe",
                                    "--normalization_rule_name=identity "
                                    "--remove_extra_whitespaces=false --split_by_whitespace=false");
  for (const float step : {4.0F, 64.0F, 1000.0F}) {
    CAPTURE(step);
    const std::string tied = with_tied_scores(trained, step);
    sentencepiece::SentencePieceProcessor model;
    REQUIRE(model.LoadFromSerializedProto(tied).ok());
    REQUIRE(model.GetScore(4) == model.GetScore(5));
    compare(tied);
    compare(with_unused_pieces(tied));
  }
}

}  // namespace live_test
