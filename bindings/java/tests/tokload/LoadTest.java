package tokload;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.json.JSONException;
import org.json.JSONObject;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Each kind of source, and what is wrong with one. */
public final class LoadTest {
  private static final Path FILE = Path.of(Recorded.EXAMPLE, "tokenizer.json");

  @Rule
  public final TemporaryFolder scratch = new TemporaryFolder();

  private static void assertIsExample(HuggingFaceTokenizer tokenizer) throws JSONException {
    try (tokenizer) {
      JSONObject row = Recorded.rows("ids").get(1);
      assertArrayEquals(Recorded.ints(row, "ids"), tokenizer.encodeIds(row.getString("text")));
    }
  }

  @Test
  public void loadsPathsAndStreams() throws Exception {
    assertIsExample(HuggingFaceTokenizer.newInstance(FILE));
    assertIsExample(HuggingFaceTokenizer.newInstance(FILE.getParent()));
    assertIsExample(HuggingFaceTokenizer.builder().optTokenizerName(Recorded.EXAMPLE).build());
    try (InputStream stream = Files.newInputStream(FILE)) {
      assertIsExample(HuggingFaceTokenizer.newInstance(stream));
    }
  }

  @Test
  public void loadsAFileInAZip() throws Exception {
    Path archive = scratch.getRoot().toPath().resolve("app.jar");
    try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
      Path file = Files.copy(FILE, zip.getPath("/tokenizer.json"));
      assertIsExample(HuggingFaceTokenizer.newInstance(file));
      assertIsExample(HuggingFaceTokenizer.builder().optTokenizerPath(file).build());
      assertThrows(IOException.class, () -> HuggingFaceTokenizer.newInstance(file.getParent()));
    }
  }

  @Test
  public void loadsWhatRemainsInAnyBuffer() throws Exception {
    byte[] json = Files.readAllBytes(FILE);
    int room = json.length + 9;
    for (ByteBuffer whole : List.of(ByteBuffer.allocate(room), ByteBuffer.allocateDirect(room))) {
      ByteBuffer part = whole.position(2).slice().put(3, json).position(3).limit(3 + json.length);
      assertIsExample(HuggingFaceTokenizer.newInstance(part));
      assertIsExample(HuggingFaceTokenizer.newInstance(part.asReadOnlyBuffer()));
      assertEquals(3, part.position());
    }
    try (FileChannel file = FileChannel.open(FILE)) {
      ByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size());
      assertIsExample(HuggingFaceTokenizer.newInstance(mapped));
      ByteBuffer empty = file.map(FileChannel.MapMode.READ_ONLY, 0, 0);
      assertThrows(TokloadException.class, () -> HuggingFaceTokenizer.newInstance(empty));
    }
  }

  @Test
  public void aCompiledFileOutlivesItsBuffer() throws Exception {
    byte[] compiled = Files.readAllBytes(Path.of("tests/fixtures/compiled/v1-gpt2.tokload"));
    ByteBuffer buffer = ByteBuffer.allocateDirect(compiled.length).put(0, compiled);
    try (var tokenizer = HuggingFaceTokenizer.newInstance(buffer)) {
      buffer.put(new byte[compiled.length]);
      assertEquals("High water", tokenizer.decode(tokenizer.encodeIds("High water"), true));
    }
  }

  @Test
  public void failuresNameTheFileAndTheCause() {
    var absent =
        assertThrows(IOException.class, () -> HuggingFaceTokenizer.newInstance(Path.of("no")));
    assertTrue(absent.getMessage(),
               absent.getMessage().startsWith(Path.of("no").toAbsolutePath() + ": "));

    String name = "\ud83c\udf0a/tokenizer.json"; // A wave, which JNI's own UTF-8 would garble.
    var files = Map.of(name, ByteBuffer.wrap(new byte[] {'{', '"'}));
    var damaged =
        assertThrows(TokloadException.class, () -> HuggingFaceTokenizer.newInstance(files));
    assertEquals(TokloadException.Code.MALFORMED, damaged.getCode());
    assertTrue(damaged.getMessage(), damaged.getMessage().contains(name));

    assertThrows(TokloadException.class, () -> HuggingFaceTokenizer.newInstance(FILE + "\0.txt"));
    assertThrows(NullPointerException.class, () -> HuggingFaceTokenizer.newInstance((String) null));
    assertThrows(IllegalArgumentException.class, () -> HuggingFaceTokenizer.builder().build());
  }

  @Test
  public void badOptionsAreNamed() {
    var bad = Map.of("maxLength", "-1", "stride", "99999999999", "truncation", "sometimes",
                     "addSpecialTokens", "yes", "padding", "max_length", "pattern", "gpt-2",
                     "normalizer", "nfx", "doLowerCase", "0");
    bad.forEach((key, value) -> {
      var failure = assertThrows(RuntimeException.class,
                                 () -> HuggingFaceTokenizer.newInstance(FILE, Map.of(key, value)));
      assertTrue(failure.getMessage(), failure.getMessage().contains(key));
    });
  }
}
