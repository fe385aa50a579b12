package tokload;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static tokload.Recorded.ints;
import static tokload.Recorded.longs;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.junit.Test;

/** Ids, encodings and decoded text, beside those of the reference. */
public final class EncodeTest {
  private final HuggingFaceTokenizer example = HuggingFaceTokenizer.newInstance(Recorded.EXAMPLE);

  @Test
  public void idsAndTextAreTheReferences() throws JSONException {
    for (JSONObject row : Recorded.rows("ids")) {
      String text = row.getString("text");
      assertArrayEquals(text, ints(row, "ids"), example.encodeIds(text));
      assertArrayEquals(text, ints(row, "bare"), example.encodeIds(text, false, true));
      assertArrayEquals(text, ints(row, "literal"), example.encodeIds(text, true, false));
      assertEquals(row.getString("decoded"), example.decode(ints(row, "ids")));
      assertEquals(row.getString("skipping"), example.decode(longs(row, "ids"), true));
      assertEquals(row.getString("decoded"), example.buildSentence(example.tokenize(text)));
    }
  }

  @Test
  public void longTextsCrossWhole() throws JSONException {
    for (JSONObject row : Recorded.rows("long")) {
      int[] ids = example.encodeIds(row.getString("text").repeat(row.getInt("times")));
      assertEquals(row.getString("text"), (int) row.getLong("hash"), Arrays.hashCode(ids));
    }
  }

  @Test
  public void aPairOfSurrogatesSurvivesAtTheEndOfEachBuffer() {
    for (int edge : new int[] {32, 309, 512, 4096, 8192}) {
      for (int length = edge - 3; length <= edge + 1; length++) {
        String text = "\u6f6e".repeat(length) + "\ud83c\udf0a"; // A tide and a wave.
        assertEquals(text, example.decode(example.encodeIds(text), true));
        assertEquals(text, example.decode(example.encode(text).getIds(), true));
      }
    }
  }

  @Test
  public void encodingsAreTheReferences() throws Exception {
    for (JSONObject recorded : Recorded.rows("batches")) {
      JSONObject given = recorded.getJSONObject("options");
      Map<String, String> options = new HashMap<>();
      for (Iterator<?> keys = given.keys(); keys.hasNext();) {
        String key = (String) keys.next();
        options.put(key, given.getString(key));
      }
      try (var tokenizer = HuggingFaceTokenizer.newInstance(recorded.getString("model"), options)) {
        Encoding[] batch = encodeInputs(tokenizer, recorded);
        List<JSONObject> rows = Recorded.objects(recorded, "rows");
        assertEquals(rows.size(), batch.length);
        String[] decoded = tokenizer.batchDecode(
            Arrays.stream(batch).map(Encoding::getIds).toArray(long[][] ::new));
        for (int at = 0; at < batch.length; at++) {
          String name = recorded.getString("model") + " " + options + " row " + at;
          JSONObject row = rows.get(at);
          assertSame(name, row, batch[at]);
          assertEquals(name, row.getBoolean("exceeds"), batch[at].exceedMaxLength());
          assertEquals(name, row.getString("decoded"), decoded[at]);
          List<JSONObject> windows = Recorded.objects(row, "overflowing");
          assertEquals(name, windows.size(), batch[at].getOverflowing().length);
          for (int window = 0; window < windows.size(); window++) {
            assertSame(name, windows.get(window), batch[at].getOverflowing()[window]);
          }
        }
      }
    }
  }

  /** Calls the overload that suits the inputs. */
  private static Encoding[] encodeInputs(HuggingFaceTokenizer tokenizer, JSONObject recorded)
      throws JSONException {
    JSONArray inputs = recorded.getJSONArray("inputs");
    if (recorded.getBoolean("words")) {
      return new Encoding[] {tokenizer.encode(Recorded.strings(inputs.getJSONArray(0)))};
    }
    List<String> texts = new ArrayList<>();
    List<String> pairs = new ArrayList<>();
    for (int at = 0; at < inputs.length(); at++) {
      List<String> input = Recorded.strings(inputs.getJSONArray(at));
      texts.add(input.get(0));
      pairs.addAll(input.subList(1, input.size()));
    }
    if (texts.size() > 1) {
      return pairs.isEmpty() ? tokenizer.batchEncode(texts) : tokenizer.batchEncode(texts, pairs);
    }
    String text = texts.get(0);
    return new Encoding[] {pairs.isEmpty() ? tokenizer.encode(text)
                                           : tokenizer.encode(text, pairs.get(0))};
  }

  private static void assertSame(String name, JSONObject row, Encoding encoding)
      throws JSONException {
    assertArrayEquals(name, longs(row, "ids"), encoding.getIds());
    assertArrayEquals(name, longs(row, "typeIds"), encoding.getTypeIds());
    assertArrayEquals(name, longs(row, "wordIds"), encoding.getWordIds());
    assertArrayEquals(name, longs(row, "sequenceIds"), encoding.getSequenceIds());
    assertArrayEquals(name, longs(row, "attentionMask"), encoding.getAttentionMask());
    assertArrayEquals(name, longs(row, "specialTokenMask"), encoding.getSpecialTokenMask());
    assertEquals(name, Recorded.strings(row.getJSONArray("tokens")), List.of(encoding.getTokens()));
    for (int at = 0; at < encoding.getIds().length; at++) {
      JSONArray span = row.getJSONArray("spans").optJSONArray(at);
      CharSpan expected = span == null ? null : new CharSpan(span.getInt(0), span.getInt(1));
      assertEquals(name, expected, encoding.getCharTokenSpans()[at]);
    }
  }

  @Test
  public void theBuilderSetsEachOption() throws Exception {
    var builder = HuggingFaceTokenizer.builder(Map.of("stride", 1, "batchifier", "stack"));
    builder.optTokenizerPath(Path.of(Recorded.BERT)).optMaxLength(8).optTruncateSecondOnly();
    try (var tokenizer = builder.optPadToMaxLength().optPadToMultipleOf(4).build()) {
      assertEquals("ONLY_SECOND", tokenizer.getTruncation());
      assertEquals("MAX_LENGTH", tokenizer.getPadding());
      assertEquals(8, tokenizer.getMaxLength());
      assertEquals(1, tokenizer.getStride());
      assertEquals(4, tokenizer.getPadToMultipleOf());
      assertEquals(8, tokenizer.encode("").getIds().length);
    }
  }

  private static HuggingFaceTokenizer modelOfLength16(Map<String, ?> options) throws Exception {
    byte[] config = "{\"model_max_length\": 16}".getBytes(StandardCharsets.UTF_8);
    byte[] json = Files.readAllBytes(Path.of(Recorded.EXAMPLE, "tokenizer.json"));
    var builder = HuggingFaceTokenizer.builder(options);
    builder.optTokenizerFile("tokenizer.json", ByteBuffer.wrap(json));
    return builder.optTokenizerFile("tokenizer_config.json", ByteBuffer.wrap(config)).build();
  }

  private static int rowLength(String text, Map<String, ?> options) throws Exception {
    try (var tokenizer = modelOfLength16(options)) {
      return tokenizer.encode(text).getIds().length;
    }
  }

  /** The lengths follow from DJL's rules, with 16 in place of its 512. */
  @Test
  public void theModelsLengthIsTheDefaultOfModelMaxLength() throws Exception {
    String text = "tide ".repeat(100);
    assertEquals(64, rowLength(text, Map.of("modelMaxLength", 64)));
    assertEquals(8, rowLength(text, Map.of("modelMaxLength", 8)));
    var options = new HashMap<String, Object>(Map.of("padding", "max_length"));
    options.put("padToMultipleOf", 6);
    assertEquals(12, rowLength(text, options));
    options.put("maxLength", 7);
    assertEquals(12, rowLength(text, options));
    options.putAll(Map.of("maxLength", 16, "truncation", false));
    assertEquals(18, rowLength("", options));
  }

  @Test
  public void onlyAnEncodingIsCutToTheModelsLength() throws Exception {
    String text = "tide ".repeat(600);
    assertEquals(-1, example.getMaxLength());
    assertFalse(example.encode(text).exceedMaxLength());
    try (var limited = modelOfLength16(Map.of())) {
      assertEquals(16, limited.encode(text).getIds().length);
      assertTrue(limited.encode(text).exceedMaxLength());
      assertArrayEquals(example.encodeIds(text), limited.encodeIds(text));
    }
  }

  @Test
  public void aLargeBatchIsPaddedWithoutAPadToken() {
    try (var gpt2 = HuggingFaceTokenizer.newInstance("tests/fixtures/pipelines/gpt2")) {
      assertEquals(-1, gpt2.getRoleId(Role.PAD));
      List<String> texts = new ArrayList<>(Collections.nCopies(2000, ""));
      texts.add("a");
      assertArrayEquals(new long[] {0}, gpt2.batchEncode(texts)[0].getAttentionMask());
      assertEquals(0, gpt2.batchEncode(List.of()).length);
    }
  }

  @Test
  public void theVocabularyIsTheReferences() throws JSONException {
    JSONObject recorded = Recorded.rows("example").get(0);
    JSONObject roles = recorded.getJSONObject("roles");
    assertEquals(roles.getInt("bos"), example.getRoleId(Role.BOS));
    assertEquals(roles.getInt("eos"), example.getRoleId(Role.EOS));
    assertEquals(roles.getInt("pad"), example.getRoleId(Role.PAD));
    assertEquals(roles.optInt("mask", -1), example.getRoleId(Role.MASK));
    assertArrayEquals(new int[] {roles.getInt("eos")}, example.getStopIds());
    assertTrue(example.isStopId(roles.getInt("eos")));
    assertFalse(example.isStopId(roles.getInt("bos")));
    assertEquals(recorded.getInt("size"), example.getVocabSize());
    assertEquals(recorded.getInt("size"), example.getModelVocabSize());
    assertEquals(recorded.getInt("imEnd"), example.tokenToId("<|im_end|>"));
    assertEquals("<|im_end|>", example.idToToken(recorded.getInt("imEnd")));
    assertEquals(-1, example.tokenToId("no such token"));
    assertNull(example.idToToken(-1));
    assertNull(example.idToToken(example.getVocabSize()));
  }

  @Test
  public void badArgumentsThrow() {
    var failure = assertThrows(TokloadException.class, () -> example.decode(new int[] {999999}));
    assertEquals(TokloadException.Code.INVALID_ARGUMENT, failure.getCode());
    assertTrue(failure.getMessage(), failure.getMessage().contains("999999"));
    assertThrows(TokloadException.class, () -> example.decode(new long[] {1L << 32}));
    assertThrows(NullPointerException.class, () -> example.decode((int[]) null));
    assertThrows(NullPointerException.class, () -> example.encodeIds(null));
    assertThrows(NullPointerException.class, () -> example.tokenToId(null));
    assertThrows(NullPointerException.class, () -> example.encode("a", null));
    assertThrows(NullPointerException.class, () -> example.encode(new String[] {null}));
    assertThrows(IllegalArgumentException.class,
                 () -> example.batchEncode(List.of("a"), List.of()));
    assertThrows(IllegalArgumentException.class, () -> example.buildSentence(List.of("no such")));
  }
}
