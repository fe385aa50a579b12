import CTokload

extension Tokenizer {
  /// The ids of the tokens that have a job. Nil where there is none.
  public struct Roles: Sendable, Equatable {
    public let bos, eos, eot, unk, sep, pad, cls, mask, newline: Int?
    public let fimPrefix, fimSuffix, fimMiddle, fimPad, fimRepo, fimSeparator: Int?

    init(_ roles: tokload_roles) {
      (bos, eos, eot) = (present(roles.bos), present(roles.eos), present(roles.eot))
      (unk, sep, pad) = (present(roles.unk), present(roles.sep), present(roles.pad))
      (cls, mask, newline) = (present(roles.cls), present(roles.mask), present(roles.newline))
      (fimPrefix, fimSuffix) = (present(roles.fim_prefix), present(roles.fim_suffix))
      (fimMiddle, fimPad) = (present(roles.fim_middle), present(roles.fim_pad))
      (fimRepo, fimSeparator) = (present(roles.fim_repo), present(roles.fim_separator))
    }
  }

  /// A token that is matched in the text before the model runs.
  public struct AddedToken: Sendable, Equatable {
    public let content: String
    public let id: Int
    public let isSpecial, isNormalized, isSingleWord, stripsLeft, stripsRight: Bool

    init(_ token: tokload_added_token) {
      (content, id) = (String(token.content), Int(token.id))
      (isSpecial, isNormalized, isSingleWord) = (token.special, token.normalized, token.single_word)
      (stripsLeft, stripsRight) = (token.lstrip, token.rstrip)
    }
  }

  /// What was loaded.
  public struct Info: Sendable {
    /// "tokenizer.json", "sentencepiece", "gguf", "tiktoken" and so on.
    public let format: String
    /// "BPE", "Unigram", "WordPiece", "WordLevel" or "SPM".
    public let model: String
    /// "raw", "byte-level" or "byte-fallback".
    public let spelling: String
    /// Whose habits fill in what the files leave open; or empty.
    public let family: String

    /// The highest id + 1.
    public let vocabularySize: Int
    /// The rows that the model declares, or else `vocabularySize`.
    public let modelVocabularySize: Int
    /// In bytes of its spelling.
    public let longestToken: Int
    /// The most ids that the model takes, if a file says.
    public let maxLength: Int?
    /// The limit of sentence-transformers, if it sets one.
    public let sentenceMaxLength: Int?

    public let roles: Roles
    public let stopIds: Set<Int>
    /// What goes around one text.
    public let prefixIds, suffixIds: [Int]
    /// How many ids are added to a pair.
    public let pairSpecialCount: Int
    public let addsBos, addsEos, addsSep, addsPrefixSpace, stripsPrefixSpace: Bool
    /// The config asks for the decoding option of this name.
    public let cleanUpSpaces: Bool
    /// Special tokens match only in trusted segments.
    public let splitsSpecialTokens: Bool

    /// As the file stores them. They apply only when passed to `encodeFull`.
    public let truncation: Truncation?
    public let padding: Padding?
    public let truncationSide, paddingSide: TextSide

    public let addedTokens: [AddedToken]
    /// Ids by name, such as "image_token", or a language's code.
    public let namedTokens, languages, tasks: [String: Int]
    /// Jinja by name. The only or the unnamed one is "default".
    public let chatTemplates: [String: String]

    /// The one that defines the pipeline, then the others that were read.
    public let files: [String]
    /// What was inferred or passed over, and on what evidence.
    public let notes: [String]
    /// The file or family of each fact that does not come from the first file.
    public let origins: [String: String]

    init(_ info: tokload_info) {
      format = String(cString: info.format)
      model = String(cString: info.model)
      spelling = String(cString: info.spelling)
      family = String(cString: info.family)
      vocabularySize = info.vocab_size
      modelVocabularySize = info.model_vocab_size
      longestToken = info.longest_token
      maxLength = info.max_length == 0 ? nil : info.max_length
      sentenceMaxLength = info.sentence_max_length == 0 ? nil : info.sentence_max_length
      roles = Roles(info.roles)
      stopIds = Set([Int](info.stop_ids))
      (prefixIds, suffixIds) = ([Int](info.prefix_ids), [Int](info.suffix_ids))
      pairSpecialCount = info.pair_special_count
      (addsBos, addsEos, addsSep) = (info.adds_bos, info.adds_eos, info.adds_sep)
      (addsPrefixSpace, stripsPrefixSpace) = (info.adds_prefix_space, info.strips_prefix_space)
      cleanUpSpaces = info.clean_up_spaces
      splitsSpecialTokens = info.splits_special != 0
      truncation = info.truncation.map { Truncation($0.pointee) }
      padding = info.padding.map { Padding($0.pointee) }
      truncationSide = info.truncates_left != 0 ? .left : .right
      paddingSide = info.pads_left != 0 ? .left : .right
      addedTokens = Array(info.added_tokens, count: info.added_token_count, AddedToken.init)
      namedTokens = idsByName(info.named_tokens)
      (languages, tasks) = (idsByName(info.languages), idsByName(info.tasks))
      chatTemplates = dictionary(info.chat_templates, count: info.chat_template_count) {
        (String(cString: $0.name), String($0.text))
      }
      files = [String](tokload_strings(data: info.files, size: info.file_count))
      notes = [String](tokload_strings(data: info.notes, size: info.note_count))
      origins = dictionary(info.origins, count: info.origin_count) {
        (String(cString: $0.fact), String(cString: $0.source))
      }
    }
  }
}

private func dictionary<Source, Value>(
  _ start: UnsafePointer<Source>?, count: Int, _ convert: (Source) -> (String, Value)
) -> [String: Value] {
  Dictionary(Array(start, count: count, convert)) { first, _ in first }
}

private func idsByName(_ tokens: tokload_named_tokens) -> [String: Int] {
  dictionary(tokens.data, count: tokens.size) { (String(cString: $0.name), Int($0.id)) }
}
