// tokload inspect
#include <algorithm>

#include "command.hpp"
#include "output.hpp"
#include "source.hpp"

namespace tokload::cli {
namespace {

const char* spelling_name(Spelling spelling) {
  constexpr const char* kNames[] = {"raw", "byte-level", "byte-fallback"};
  return kNames[static_cast<std::size_t>(spelling)];
}

const char* side_name(Side side) { return side == Side::Left ? "left" : "right"; }

void print_info_json(const Info& info, Output& out) {
  const auto key = [&out](std::string_view name) -> Output& {
    return out << ",\n  \"" << name << "\": ";
  };
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  const auto string = [&out](const std::string& text) { out.json_string(text); };
  const auto length = [](std::size_t ids) { return ids == 0 ? "null" : std::to_string(ids); };
  const auto object = [&out](const auto& members, const auto& print_member) {
    out << "{";
    for (const auto& member : members) {
      if (&member != members.data()) out << ", ";
      print_member(member);
    }
    out << "}";
  };
  const auto named = [&out](const NamedToken& token) {
    out.json_string(token.name) << ": " << token.id;
  };

  (out << "{\n  \"format\": ").json_string(name_of(info.format));
  key("model").json_string(name_of(info.model));
  key("spelling").json_string(spelling_name(info.spelling));
  key("files").json_array(info.files, string);
  if (info.family.empty()) {
    key("family") << "null";
  } else {
    key("family").json_string(info.family);
  }
  key("vocab_size") << info.vocab_size;
  key("model_vocab_size") << info.model_vocab_size;
  key("max_length") << length(info.max_length);
  key("sentence_max_length") << length(info.sentence_max_length);
  key("added_token_count") << info.added_tokens.size();
  key("longest_token") << info.longest_token;
  for (const RoleName& role : kRoleNames) {
    const TokenId id = info.roles.*role.id;
    key(concat({role.name, "_id"})) << (id == kNoToken ? "null" : std::to_string(id));
  }
  for (const auto& [name, tokens] : {std::pair{"named_tokens", &info.named_tokens},
                                     {"languages", &info.languages},
                                     {"tasks", &info.tasks}}) {
    key(name);
    object(*tokens, named);
  }
  key("stop_ids").json_array(info.stop_ids);
  key("prefix_ids").json_array(info.prefix_ids);
  key("suffix_ids").json_array(info.suffix_ids);
  key("adds_bos") << truth(info.adds_bos);
  key("adds_eos") << truth(info.adds_eos);
  key("adds_sep") << truth(info.adds_sep);
  key("adds_prefix_space") << truth(info.adds_prefix_space);
  key("clean_up_spaces") << truth(info.clean_up_spaces);
  key("splits_special") << truth(info.splits_special);
  key("padding_side").json_string(side_name(info.padding_side));
  key("truncation_side").json_string(side_name(info.truncation_side));
  key("truncation") << (info.truncation
                            ? concat({"{\"max_length\": ", info.truncation->max_length,
                                      ", \"side\": \"", side_name(info.truncation->side), "\"}"})
                            : "null");
  key("padding") << (info.padding ? concat({"{\"length\": ", info.padding->length, ", \"side\": \"",
                                            side_name(info.padding->side), "\"}"})
                                  : "null");
  key("chat_templates").json_array(info.chat_templates, [&](const ChatTemplateSource& source) {
    string(source.name);
  });
  key("origins");
  object(info.origins, [&out](const Origin& origin) {
    (out.json_string(origin.fact) << ": ").json_string(origin.source);
  });
  key("notes").json_array(info.notes, string);
  out << "\n}\n";
}

/// Lines of a heading and a fact. A heading is written once for the facts that share it.
class FactTable {
 public:
  explicit FactTable(Output& out) : out_(out) {}

  void add(std::string_view heading, std::initializer_list<detail::MessagePart> fact) {
    std::string column(heading == last_heading_ ? "" : heading);
    column.resize(kHeadingWidth, ' ');
    out_ << column << printable(concat(fact)) << "\n";
    last_heading_ = heading;
  }

 private:
  static constexpr std::size_t kHeadingWidth = 16;
  Output& out_;
  std::string_view last_heading_;
};

std::string first_names(const std::vector<NamedToken>& tokens) {
  constexpr std::size_t kMostShown = 8;
  std::string names;
  for (std::size_t at = 0; at < std::min(tokens.size(), kMostShown); ++at)
    names += concat({at == 0 ? "" : ", ", tokens[at].name});
  return tokens.size() > kMostShown ? concat({names, " and more; --json lists them"}) : names;
}

void print_info(const Tokenizer& tokenizer, Output& out) {
  const Info& info = tokenizer.info();
  const auto token = [&](TokenId id) {
    return concat({id, " ", quote(tokenizer.token(id).spelling)});
  };
  const auto tokens = [&](const std::vector<TokenId>& ids) {
    std::string list;
    for (const TokenId id : ids) list += concat({list.empty() ? "" : ", ", token(id)});
    return list.empty() ? "nothing" : list;
  };

  // Each origin is shown once: beside its fact, or else among the settings.
  std::vector<Origin> origins = info.origins;
  const auto from = [&origins](std::string_view fact) {
    const auto origin = std::find_if(origins.begin(), origins.end(),
                                     [fact](const Origin& it) { return it.fact == fact; });
    if (origin == origins.end()) return std::string();
    std::string words = concat({" (from ", origin->source, ")"});
    origins.erase(origin);
    return words;
  };

  FactTable table(out);
  table.add("Format", {name_of(info.format)});
  const std::filesystem::path folder = std::filesystem::path(info.files.at(0)).parent_path();
  if (!folder.empty()) table.add("Folder", {folder.string()});
  for (const std::string& file : info.files) {
    const std::filesystem::path path = file;
    table.add("Files", {path.parent_path() == folder ? path.filename().string() : file,
                        &file == info.files.data() ? " (defines the pipeline)" : ""});
  }
  if (!info.family.empty()) table.add("Family", {info.family, from("family")});
  const bool raw = info.spelling == Spelling::Raw;
  table.add("Model",
            {name_of(info.model), raw ? "" : ", ", raw ? "" : spelling_name(info.spelling)});

  const auto special = std::count_if(info.added_tokens.begin(), info.added_tokens.end(),
                                     [](const AddedToken& added) { return added.special; });
  table.add("Vocabulary", {info.vocab_size, " ids; ", info.added_tokens.size(), " added tokens, ",
                           special, " of them special"});
  const std::string size_origin = from("model_vocab_size");
  if (info.model_vocab_size != info.vocab_size) {
    table.add("Vocabulary", {"the model declares ", info.model_vocab_size, " rows", size_origin});
  }
  if (info.max_length != 0)
    table.add("Length", {"at most ", info.max_length, " ids", from("max_length")});
  if (info.sentence_max_length != 0) {
    table.add("Length", {"sentence-transformers cuts to ", info.sentence_max_length,
                         from("sentence_max_length")});
  }
  for (const RoleName& role : kRoleNames) {
    const TokenId id = info.roles.*role.id;
    if (id != kNoToken)
      table.add("Roles", {role.name, ": ", token(id), from(concat({role.name, "_id"}))});
  }
  for (const NamedToken& named : info.named_tokens)
    table.add("Named tokens", {named.name, ": ", token(named.id), from(named.name)});
  for (const auto& [heading, choices] :
       {std::pair{"Languages", &info.languages}, {"Tasks", &info.tasks}}) {
    if (!choices->empty()) table.add(heading, {first_names(*choices)});
  }
  table.add("Stops at", {tokens(info.stop_ids), from("stop_ids")});
  const std::string framing_origin = from("framing");
  table.add("Adds", {"before a text: ", tokens(info.prefix_ids), framing_origin});
  table.add("Adds", {"after a text: ", tokens(info.suffix_ids), framing_origin});
  if (info.adds_prefix_space) table.add("Adds", {"a space before the first word"});
  if (info.truncation) {
    table.add("Not applied", {"the file's truncation to ", info.truncation->max_length, " tokens"});
  }
  if (info.padding) {
    table.add("Not applied", {"the file's padding on the ", side_name(info.padding->side)});
  }
  if (info.clean_up_spaces) table.add("Not applied", {"the config's tidying of decoded spaces"});
  for (const ChatTemplateSource& source : info.chat_templates) {
    table.add("Chat templates", {source.name, " (", source.text.size(), " bytes)"});
  }
  for (const Origin& origin : origins)
    table.add("Settings", {origin.fact, " (from ", origin.source, ")"});
  for (const std::string& note : info.notes) table.add("Notes", {"- ", note});
  if (info.notes.empty()) table.add("Notes", {"nothing was inferred or passed over"});
}

class Inspect final : public Command {
 public:
  void declare(Arguments& arguments) override {
    source_.declare(arguments);
    arguments.flag("--json", "Print a JSON object", json_);
  }

  int run(Output& out) override {
    const Tokenizer tokenizer = source_.load();
    if (json_) {
      print_info_json(tokenizer.info(), out);
    } else {
      print_info(tokenizer, out);
    }
    return 0;
  }

 private:
  Source source_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace tokload::cli
