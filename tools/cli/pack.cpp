// tokload pack
#include <algorithm>
#include <filesystem>
#include <vector>

#include "dataset.hpp"
#include "in_order.hpp"
#include "packed_files.hpp"
#include "progress.hpp"
#include "tokload/detail/mend/inputs.hpp"
#include "tokload/detail/support/json.hpp"
#include "written.hpp"

namespace tokload::cli {
namespace {

/// What the threads of one run share.
struct Packing {
  const Tokenizer& tokenizer;
  std::string_view field;
  bool skips_bad;
  std::vector<TokenId> opening, closing;  ///< What goes around each document.
  std::string_view own_markup;            ///< The spelling that --eos gave.
  Dataset& dataset;
  PackedFiles& files;
  Progress& progress;

  // These change as blocks are delivered.
  Carry carry{};
  bool in_bad_document = false;
  std::uint64_t bad_count = 0;
  std::vector<Error> first_bad{};
};

class Packer final : public Worker {
 public:
  explicit Packer(Packing& packing) : packing_(packing) {}

  bool take() override { return packing_.dataset.take(block_); }

  void work() override {
    ids_.clear();
    ends_.clear();
    bad_.clear();
    if (!waits_for_turn()) encode_block();
  }

  void deliver() override {
    constexpr std::size_t kMostNamed = 5;
    if (block_.starts) packing_.in_bad_document = false;
    if (packing_.in_bad_document) return;
    if (waits_for_turn()) encode_block();
    if (!bad_.empty() && !packing_.skips_bad) throw Error(bad_.front());
    for (const Error& error : bad_) {
      if (packing_.bad_count++ < kMostNamed) packing_.first_bad.push_back(error);
    }
    packing_.in_bad_document = !bad_.empty() && block_.layout == Layout::Text;
    if (packing_.in_bad_document) {
      packing_.files.drop_unfinished_document();
    } else {
      packing_.files.append(ids_, ends_);
    }
    packing_.progress.show(block_.bytes_read);
  }

 private:
  /// A large block is one that had no cut. It may take much memory, so only one runs at a time.
  [[nodiscard]] bool waits_for_turn() const {
    return block_.needs_carry || block_.text.size() > std::size_t{1} << 20;
  }

  void encode_block() {
    if (block_.error) {
      bad_.push_back(*block_.error);
    } else if (block_.layout == Layout::Text) {
      add_text(block_.text, block_.first);
    } else if (block_.layout == Layout::TextLines) {
      block_.for_each([this](std::string_view line, std::uint64_t at) { add_text(line, at); });
    } else {
      block_.for_each(
          [this](std::string_view line, std::uint64_t at) { note(add_json(line), at); });
    }
    PackedFiles::narrow(ids_, PackedFiles::width_for(packing_.tokenizer.info()));
  }

  void note(const Status& status, std::uint64_t line) {
    if (!status) bad_.push_back(within(Lines::place(block_.file, line), status.error()));
  }

  Status add_json(std::string_view line) {
    TOKLOAD_ASSIGN(const detail::JsonDocument json, detail::parse_json(line));
    TOKLOAD_ASSIGN(const std::string_view text, document_in(json.root(), packing_.field));
    return add(text);
  }

  void add_text(std::string_view text, std::uint64_t line) {
    if (simdjson::validate_utf8(text)) return note(add(text), line);
    while (true) {
      const detail::utf8::Char next = detail::utf8::decode_checked(text);
      if (next.code == detail::utf8::kInvalid) break;
      line += next.code == '\n' ? 1 : 0;
      text.remove_prefix(next.size);
    }
    note(fail(ErrorCode::Malformed, {"the text is not UTF-8"}), line);
  }

  /// Adds nothing on failure.
  Status add(std::string_view text) {
    EncodeOptions options;
    options.add_special = false;
    options.continues = !block_.starts;
    options.markup = packing_.own_markup;
    Carry carry;
    if (block_.needs_carry) options.carry = &carry;

    const std::size_t opening = block_.starts ? packing_.opening.size() : 0;
    std::size_t room = 0, count = text.size();
    TokenId* ids = nullptr;
    do {
      room = count + 1;
      ids = ids_.room(opening + room);
      if (block_.needs_carry) carry = packing_.carry;
      TOKLOAD_ASSIGN(count, packing_.tokenizer.encode_into({Segment{text, false}},
                                                           {ids + opening, room}, options));
    } while (count > room);
    if (block_.needs_carry) packing_.carry = carry;

    std::copy_n(packing_.opening.begin(), opening, ids);
    ids_.set_end(ids + opening + count);
    if (!block_.ends) return {};
    ids_.append(packing_.closing.data(), packing_.closing.size());
    ends_.push_back(ids_.size());
    return {};
  }

  Packing& packing_;
  Block block_;
  detail::Buffer<TokenId> ids_;
  std::vector<std::uint64_t> ends_;
  std::vector<Error> bad_;
};

class Pack final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using Count = Arguments::Count;
    source_.declare(arguments);
    arguments.value("FILE", "The dataset's files; standard input if there are none",
                    Count::Repeated, [this](const std::string& path) { paths_.push_back(path); });
    declare_output(arguments, "OUT.npy, for the ids; OUT.ends.npy gets the documents' ends",
                   output_, write_);
    arguments.value("--field NAME", "The JSON field that holds a document (default: text)",
                    Count::Optional, into(field_));
    arguments.value("--format jsonl|lines|text",
                    "A document is a JSON line, a line or a file (default: text for .txt and .md, "
                    "else jsonl)",
                    Count::Optional, [this](const std::string& name) {
                      if (name != "jsonl" && name != "lines" && name != "text")
                        throw UsageError(quote(name) + " is not jsonl, lines or text");
                      layout_ = name == "jsonl"   ? Layout::JsonLines
                                : name == "lines" ? Layout::TextLines
                                                  : Layout::Text;
                    });
    arguments.value("--eos TOKEN", "The token that ends each document (default: the model's)",
                    Count::Optional, into(eos_));
    arguments.flag("--no-add-special", "Add only that token, and no BOS or the like",
                   no_add_special_);
    arguments.flag("--skip-bad", "Count bad documents and go on", skip_bad_);
    arguments.value("--threads N", "Threads to use (default: one for each core)", Count::Optional,
                    into(threads_));
  }

  int run(Output& out) override {
    if (paths_.empty()) paths_.emplace_back(kStandardInput);
    const std::uint64_t total_bytes = measure_inputs();
    const Tokenizer tokenizer = source_.load();
    const Info& info = tokenizer.info();
    refuse_to_replace(info.files);
    const TokenId eos = eos_of(tokenizer);
    std::vector<TokenId> closing = framing(info.suffix_ids, eos);
    closing.push_back(eos);

    const std::size_t width = PackedFiles::width_for(info);
    PackedFiles files(output_, width, write_.force);
    InOrder order;
    Dataset dataset(data_files(), field_, tokenizer, [&order] { order.settle(); });
    Progress progress(output_, total_bytes);
    Packing packing{tokenizer, field_, skip_bad_, framing(info.prefix_ids, eos), closing, eos_,
                    dataset,   files,  progress};
    order.run(threads_, [&packing] { return std::make_unique<Packer>(packing); });
    progress.clear();
    if (files.document_count() == 0) {
      throw packing.first_bad.empty() ? fail(ErrorCode::Malformed, {"the input has no documents"})
                                      : within("every document is bad", packing.first_bad[0]);
    }
    files.commit();

    for (const Error& error : packing.first_bad) out << "Skipped " << error.what() << "\n";
    if (skip_bad_) out << "Bad documents skipped: " << packing.bad_count << "\n";
    out << "Wrote " << printable(output_) << ": " << files.id_count() << " ids as uint" << 8 * width
        << ", with EOS " << eos << "\nWrote " << printable(PackedFiles::ends_path(output_).string())
        << ": " << files.document_count() << (files.document_count() == 1 ? " end\n" : " ends\n");
    return 0;
  }

 private:
  /// Their bytes, or 0 if that is not known. Fails early for a file that is absent.
  [[nodiscard]] std::uint64_t measure_inputs() const {
    std::uint64_t total = 0;
    bool is_known = true;
    for (const std::string& path : paths_) {
      const bool is_piped = path == kStandardInput;
      refuse_to_replace({is_piped ? "/dev/stdin" : path});
      std::error_code ignored;
      if (!is_piped && std::filesystem::is_other(path, ignored)) {
        is_known = false;  // Opening a named pipe would use up its writer.
        continue;
      }
      const std::uint64_t size = Reader(path).total_bytes();
      is_known = is_known && (size != 0 || !is_piped);
      total += size;
    }
    return is_known ? total : 0;
  }

  void refuse_to_replace(const std::vector<std::string>& inputs) const {
    detail::check_is_no_input(output_, inputs).value();
    detail::check_is_no_input(PackedFiles::ends_path(output_), inputs).value();
  }

  [[nodiscard]] std::vector<DataFile> data_files() const {
    std::vector<DataFile> files;
    for (const std::string& path : paths_) {
      const std::filesystem::path extension = std::filesystem::path(path).extension();
      const bool is_text = extension == ".txt" || extension == ".TXT" || extension == ".md";
      files.push_back({path, layout_.value_or(is_text ? Layout::Text : Layout::JsonLines)});
    }
    return files;
  }

  /// An encoder such as BERT has no EOS, but ends each text with a token all the same. A
  /// tokenizer.json with no config beside it names none.
  static TokenId own_eos(const Tokenizer& tokenizer) {
    const Info& info = tokenizer.info();
    if (info.roles.eos != kNoToken) return info.roles.eos;
    if (!info.suffix_ids.empty()) return info.suffix_ids.back();
    for (const char* spelling : {"<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>"}) {
      for (const AddedToken& token : info.added_tokens) {
        if (token.special && token.content == spelling) return token.id;
      }
    }
    return kNoToken;
  }

  [[nodiscard]] TokenId eos_of(const Tokenizer& tokenizer) const {
    const TokenId eos = eos_.empty() ? own_eos(tokenizer) : tokenizer.find(eos_);
    if (eos != kNoToken) return eos;
    if (!eos_.empty())
      throw fail(ErrorCode::InvalidArgument, {"--eos: there is no token ", quote(eos_)});
    throw fail(ErrorCode::MissingFact, {"the tokenizer has no EOS to end each document with; name "
                                        "a token with --eos, which --special-token can add"});
  }

  /// The model's own `ids` without EOS, which a document has only once.
  [[nodiscard]] std::vector<TokenId> framing(std::vector<TokenId> ids, TokenId eos) const {
    ids.erase(no_add_special_ ? ids.begin() : std::remove(ids.begin(), ids.end(), eos), ids.end());
    return ids;
  }

  Source source_;
  std::vector<std::string> paths_;
  std::string output_, field_ = "text", eos_;
  std::optional<Layout> layout_;
  WriteOptions write_;
  std::size_t threads_ = 0;
  bool no_add_special_ = false, skip_bad_ = false;
};

}  // namespace

std::unique_ptr<Command> make_pack() { return std::make_unique<Pack>(); }

}  // namespace tokload::cli
