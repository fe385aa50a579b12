package tokload;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A tokenizer of any format, with the calls of DJL's class of this name. It is immutable, and safe
 * to share between threads and to close while they use it. Failures are {@link TokloadException}.
 *
 * <p>The calls that return an {@link Encoding} truncate and pad as the options say. {@link
 * #encodeIds} does neither, and is much faster. Options may be null.
 */
public final class HuggingFaceTokenizer implements AutoCloseable {
  private static final String[] NO_TEXTS = {};

  final Handle handle;
  private final Facts facts;
  private final Settings settings;
  private final Spellings spellings;

  private HuggingFaceTokenizer(long address, Map<String, String> options) {
    handle = new Handle(address);
    try {
      facts = new Facts(IntBuffer.wrap(Native.facts(address)));
      settings = new Settings(options, facts);
    } catch (RuntimeException failure) {
      handle.close();
      throw failure;
    }
    spellings = new Spellings(address, facts.vocabSize);
  }

  // ---- Loading ----

  public static HuggingFaceTokenizer newInstance(String source) {
    return newInstance(source, null);
  }

  /**
   * Loads a file, a folder, or a model that is on this machine by its Hugging Face id or its Ollama
   * name. Nothing is downloaded.
   */
  public static HuggingFaceTokenizer newInstance(String source, Map<String, String> options) {
    return new HuggingFaceTokenizer(Sources.load(source, options), options);
  }

  public static HuggingFaceTokenizer newInstance(Path path) throws IOException {
    return newInstance(path, null);
  }

  /** Loads a file or a folder, or one file in a zip. Android has Path from API level 26. */
  public static HuggingFaceTokenizer newInstance(Path path, Map<String, String> options)
      throws IOException {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      // C++ would look for the same name on the disk.
      ByteBuffer content = ByteBuffer.wrap(Files.readAllBytes(path));
      return newInstance(Collections.singletonMap(path.toString(), content), options);
    }
    // An absolute path is never taken for a model's name.
    return loadOrThrowIo(path.toAbsolutePath().toString(), options);
  }

  public static HuggingFaceTokenizer newInstance(InputStream file) throws IOException {
    return newInstance(file, null);
  }

  /** Reads the stream to its end, and leaves it open. */
  public static HuggingFaceTokenizer newInstance(InputStream file, Map<String, String> options)
      throws IOException {
    return newInstance(Sources.readAll(file), options);
  }

  public static HuggingFaceTokenizer newInstance(ByteBuffer file) {
    return newInstance(file, null);
  }

  /** Loads the bytes that remain in a buffer, which is neither changed nor kept. */
  public static HuggingFaceTokenizer newInstance(ByteBuffer file, Map<String, String> options) {
    return newInstance(Collections.singletonMap("memory", file), options);
  }

  public static HuggingFaceTokenizer newInstance(Map<String, ? extends ByteBuffer> files) {
    return newInstance(files, null);
  }

  /** Loads buffers as if they were a folder, by names such as "tokenizer_config.json". */
  public static HuggingFaceTokenizer newInstance(Map<String, ? extends ByteBuffer> files,
                                                 Map<String, String> options) {
    return new HuggingFaceTokenizer(Sources.load(files, options), options);
  }

  private static HuggingFaceTokenizer loadOrThrowIo(String source, Map<String, String> options)
      throws IOException {
    try {
      return newInstance(source, options);
    } catch (TokloadException failure) {
      if (failure.getCode() == TokloadException.Code.IO) {
        throw new IOException(failure.getMessage(), failure);
      }
      throw failure;
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  public static Builder builder(Map<String, ?> options) {
    Builder builder = new Builder();
    builder.configure(options);
    return builder;
  }

  /** Frees the tokenizer, once the calls that are under way have ended. Later ones throw. */
  @Override
  public void close() {
    handle.close();
  }

  // ---- Ids alone ----

  public int[] encodeIds(String text) {
    return encodeIds(text, settings.addSpecialTokens, true);
  }

  /**
   * Returns all the ids of a text. Unless parseSpecialTokens is set, a special token that is
   * spelled in the text stays ordinary text.
   */
  public int[] encodeIds(String text, boolean addSpecialTokens, boolean parseSpecialTokens) {
    String prepared = settings.prepare(Objects.requireNonNull(text, "the text is null"));
    long address = handle.acquire();
    try {
      return Native.encode(address, prepared, addSpecialTokens, parseSpecialTokens);
    } finally {
      handle.release();
    }
  }

  // ---- Encodings ----

  public Encoding encode(String text) {
    return encode(text, settings.addSpecialTokens, settings.withOverflowingTokens);
  }

  public Encoding encode(String text, boolean addSpecialTokens, boolean withOverflowingTokens) {
    return batchEncode(new String[] {text}, addSpecialTokens, withOverflowingTokens)[0];
  }

  public Encoding encode(String text, String pair) {
    return encode(text, pair, settings.addSpecialTokens, settings.withOverflowingTokens);
  }

  /** Encodes two texts that a model reads together. */
  public Encoding encode(String text, String pair, boolean addSpecialTokens,
                         boolean withOverflowingTokens) {
    String[] texts = {text};
    return encodeTexts(texts, new String[] {pair}, addSpecialTokens, withOverflowingTokens)[0];
  }

  public Encoding encode(List<String> words) {
    return encode(words.toArray(NO_TEXTS));
  }

  public Encoding encode(List<String> words, boolean addSpecialTokens,
                         boolean withOverflowingTokens) {
    return encode(words.toArray(NO_TEXTS), addSpecialTokens, withOverflowingTokens);
  }

  public Encoding encode(String[] words) {
    return encode(words, settings.addSpecialTokens, settings.withOverflowingTokens);
  }

  /** Encodes one text that is already cut into words. Spans count from the start of each word. */
  public Encoding encode(String[] words, boolean addSpecialTokens, boolean withOverflowingTokens) {
    String[] prepared = settings.prepare(words);
    long address = handle.acquire();
    try {
      int[] packed = Native.encodeWords(address, prepared, settings.toNative(), addSpecialTokens,
                                        withOverflowingTokens);
      return new Encoding(IntBuffer.wrap(packed), spellings);
    } finally {
      handle.release();
    }
  }

  public Encoding[] batchEncode(List<String> texts) {
    return batchEncode(texts.toArray(NO_TEXTS));
  }

  public Encoding[] batchEncode(List<String> texts, boolean addSpecialTokens,
                                boolean withOverflowingTokens) {
    return batchEncode(texts.toArray(NO_TEXTS), addSpecialTokens, withOverflowingTokens);
  }

  public Encoding[] batchEncode(String[] texts) {
    return batchEncode(texts, settings.addSpecialTokens, settings.withOverflowingTokens);
  }

  public Encoding[] batchEncode(String[] texts, boolean addSpecialTokens,
                                boolean withOverflowingTokens) {
    return encodeTexts(texts, NO_TEXTS, addSpecialTokens, withOverflowingTokens);
  }

  public Encoding[] batchEncode(List<String> texts, List<String> pairs) {
    return batchEncode(texts, pairs, settings.addSpecialTokens, settings.withOverflowingTokens);
  }

  /** Encodes each text together with the pair at the same place. */
  public Encoding[] batchEncode(List<String> texts, List<String> pairs, boolean addSpecialTokens,
                                boolean withOverflowingTokens) {
    String[] firsts = texts.toArray(NO_TEXTS);
    String[] seconds = pairs.toArray(NO_TEXTS);
    if (firsts.length != seconds.length) {
      throw new IllegalArgumentException("there are " + firsts.length + " texts and "
                                         + seconds.length + " pairs");
    }
    return encodeTexts(firsts, seconds, addSpecialTokens, withOverflowingTokens);
  }

  private Encoding[] encodeTexts(String[] texts, String[] pairs, boolean addSpecial,
                                 boolean keepOverflow) {
    String[] firsts = settings.prepare(texts);
    String[] seconds = settings.prepare(pairs);
    long address = handle.acquire();
    try {
      IntBuffer packed = IntBuffer.wrap(Native.encodeTexts(
          address, firsts, seconds, settings.toNative(), addSpecial, keepOverflow));
      Encoding[] batch = new Encoding[firsts.length];
      for (int at = 0; at < batch.length; at++) {
        batch[at] = new Encoding(packed, spellings);
      }
      return batch;
    } finally {
      handle.release();
    }
  }

  /** Returns the tokens of {@link #encode(String)}. */
  public List<String> tokenize(String text) {
    return Arrays.asList(encode(text).getTokens());
  }

  // ---- Decoding ----

  /** Keeps special tokens, unless the option addSpecialTokens is false. */
  public String decode(int[] ids) {
    return decode(ids, !settings.addSpecialTokens);
  }

  /** Decodes ids. Bytes that are not UTF-8 become U+FFFD. */
  public String decode(int[] ids, boolean skipSpecialTokens) {
    Objects.requireNonNull(ids, "the ids are null");
    long address = handle.acquire();
    try {
      return Native.text(Native.decode(address, ids, skipSpecialTokens));
    } finally {
      handle.release();
    }
  }

  public String decode(long[] ids) {
    return decode(ids, !settings.addSpecialTokens);
  }

  /** Decodes the ids of an {@link Encoding}. */
  public String decode(long[] ids, boolean skipSpecialTokens) {
    int[] narrow = new int[ids.length];
    for (int at = 0; at < ids.length; at++) {
      narrow[at] = (int) ids[at];
      if (narrow[at] != ids[at]) {
        throw new TokloadException(TokloadException.Code.INVALID_ARGUMENT,
                                   "id " + ids[at] + " is out of range");
      }
    }
    return decode(narrow, skipSpecialTokens);
  }

  public String[] batchDecode(long[][] batch) {
    return batchDecode(batch, !settings.addSpecialTokens);
  }

  /** Decodes each row. */
  public String[] batchDecode(long[][] batch, boolean skipSpecialTokens) {
    String[] texts = new String[batch.length];
    for (int at = 0; at < batch.length; at++) {
      texts[at] = decode(batch[at], skipSpecialTokens);
    }
    return texts;
  }

  /** Decodes what {@link #tokenize} returned. */
  public String buildSentence(List<String> tokens) {
    String[] spelled = tokens.toArray(NO_TEXTS);
    int[] ids = new int[spelled.length];
    for (int at = 0; at < ids.length; at++) {
      ids[at] = tokenToId(spelled[at]);
      if (ids[at] < 0) {
        throw new IllegalArgumentException("there is no token \"" + spelled[at] + "\"");
      }
    }
    return decode(ids, false);
  }

  // ---- The vocabulary ----

  /** Returns the token as the vocabulary writes it, or null. */
  public String idToToken(int id) {
    handle.acquire();
    try {
      return spellings.get(id);
    } finally {
      handle.release();
    }
  }

  /** Returns the id of a token as the vocabulary writes it, or -1. */
  public int tokenToId(String token) {
    Objects.requireNonNull(token, "the token is null");
    long address = handle.acquire();
    try {
      return Native.find(address, token);
    } finally {
      handle.release();
    }
  }

  /** Returns the id of the token with this job, or -1. */
  public int getRoleId(Role role) {
    return facts.roleIds[role.ordinal()];
  }

  /** Returns the ids that end generation, sorted. */
  public int[] getStopIds() {
    return facts.stopIds.clone();
  }

  public boolean isStopId(int id) {
    return Arrays.binarySearch(facts.stopIds, id) >= 0;
  }

  /** Returns the highest id + 1. */
  public int getVocabSize() {
    return facts.vocabSize;
  }

  /** Returns the rows that the model declares, or else the size of the vocabulary. */
  public int getModelVocabSize() {
    return facts.modelVocabSize;
  }

  public boolean hasChatTemplate() {
    return facts.hasChatTemplate;
  }

  // ---- The options in force ----

  /** Returns "LONGEST_FIRST", "ONLY_FIRST", "ONLY_SECOND" or "DO_NOT_TRUNCATE". */
  public String getTruncation() {
    return settings.truncation.name();
  }

  /** Returns "LONGEST", "MAX_LENGTH" or "DO_NOT_PAD". */
  public String getPadding() {
    return settings.padding.name();
  }

  /** Returns -1 if neither the options nor the files give a length. */
  public int getMaxLength() {
    return settings.maxLength;
  }

  public int getStride() {
    return settings.stride;
  }

  public int getPadToMultipleOf() {
    return settings.padToMultipleOf;
  }

  /** Collects a source and options. Each call sets the option of its name. */
  public static final class Builder {
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, ByteBuffer> files = new HashMap<>();
    private Path path;

    private Builder() {}

    public Builder optTokenizerName(String name) {
      return set("tokenizer", name);
    }

    public Builder optTokenizerPath(Path path) {
      this.path = Objects.requireNonNull(path, "the path is null");
      return this;
    }

    /** Adds a file in memory, as one of a folder. They come before a name or a path. */
    public Builder optTokenizerFile(String name, ByteBuffer content) {
      files.put(name, content);
      return this;
    }

    public Builder optAddSpecialTokens(boolean enabled) {
      return set("addSpecialTokens", enabled);
    }

    public Builder optWithOverflowingTokens(boolean enabled) {
      return set("withOverflowingTokens", enabled);
    }

    public Builder optTruncation(boolean enabled) {
      return set("truncation", enabled);
    }

    public Builder optTruncateFirstOnly() {
      return set("truncation", Settings.Truncation.ONLY_FIRST);
    }

    public Builder optTruncateSecondOnly() {
      return set("truncation", Settings.Truncation.ONLY_SECOND);
    }

    public Builder optPadding(boolean enabled) {
      return set("padding", enabled);
    }

    public Builder optPadToMaxLength() {
      return set("padding", Settings.Padding.MAX_LENGTH);
    }

    public Builder optMaxLength(int length) {
      return set("maxLength", length);
    }

    public Builder optPadToMultipleOf(int multiple) {
      return set("padToMultipleOf", multiple);
    }

    public Builder optStride(int stride) {
      return set("stride", stride);
    }

    public Builder optDoLowerCase(boolean enabled) {
      return set("doLowerCase", enabled);
    }

    public Builder optDoLowerCase(String languageTag) {
      return set("doLowerCase", languageTag);
    }

    /** Sets options by their names. Those that tokload does not know are passed over. */
    public void configure(Map<String, ?> given) {
      for (Map.Entry<String, ?> option : given.entrySet()) {
        set(option.getKey(), option.getValue());
      }
    }

    /** Loads the tokenizer. */
    public HuggingFaceTokenizer build() throws IOException {
      if (!files.isEmpty()) {
        return newInstance(files, options);
      }
      if (path != null && !options.containsKey("tokenizer")) {
        return newInstance(path, options);
      }
      String source = Settings.text(options, "tokenizer", options.get("tokenizerPath"));
      if (source == null) {
        throw new IllegalArgumentException("give the tokenizer's name, path or files");
      }
      return loadOrThrowIo(source, options);
    }

    private Builder set(String key, Object value) {
      options.put(key, value.toString());
      return this;
    }
  }
}
