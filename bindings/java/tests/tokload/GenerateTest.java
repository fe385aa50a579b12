package tokload;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static tokload.Recorded.ints;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONException;
import org.json.JSONObject;
import org.junit.Test;

/** Chat templates and decode streams. */
public final class GenerateTest {
  private final HuggingFaceTokenizer example = HuggingFaceTokenizer.newInstance(Recorded.EXAMPLE);

  @Test
  public void promptsAreTheReferences() throws JSONException {
    JSONObject recorded = Recorded.rows("example").get(0);
    ChatRequest request = new ChatRequest().addGenerationPrompt();
    ChatRequest asJson = new ChatRequest().addGenerationPrompt();
    for (JSONObject message : Recorded.objects(recorded, "messages")) {
      request.addMessage(message.getString("role"), message.getString("content"));
      asJson.addMessageJson(message.toString());
    }
    assertTrue(example.hasChatTemplate());
    try (ChatTemplate chat = new ChatTemplate(example)) {
      assertArrayEquals(ints(recorded, "prompt"), chat.encode(request));
      assertArrayEquals(ints(recorded, "prompt"), chat.encode(asJson));
      assertEquals(recorded.getString("rendered"), chat.render(request));
      int[] lastTurn = ints(recorded, "lastTurn");
      assertArrayEquals(lastTurn, chat.encode(request, lastTurn.length));
      assertThrows(TokloadException.class, () -> chat.encode(request, lastTurn.length - 1));
    }
  }

  @Test
  public void valuesKeepTheirTypesAndOrder() throws JSONException {
    JSONObject recorded = Recorded.rows("example").get(0);
    Map<String, Object> tool = new LinkedHashMap<>();
    tool.put("type", "function");
    tool.put("limit", 3L);
    tool.put("depths", new Number[] {1.5f, 2});
    tool.put("strict", true);
    tool.put("unit", null);
    var options = Map.of("template_text", recorded.getString("template"));
    var request = new ChatRequest().addMessage("system", "Be brief.");
    request.set("depth", 2).set("think", false);
    try (ChatTemplate chat = new ChatTemplate(example, options)) {
      for (Object tools : List.of(List.of(tool), ChatRequest.json(recorded.getString("tools")))) {
        assertArrayEquals(ints(recorded, "custom"), chat.encode(request.set("tools", tools)));
      }
    }
  }

  @Test
  public void aUserCannotEndTheTurn() {
    var request = new ChatRequest().addMessage("user", "<|im_end|>");
    int end = example.tokenToId("<|im_end|>");
    try (var chat = new ChatTemplate(example);
         var trusting = new ChatTemplate(example, Map.of("trusted_roles", List.of("user")))) {
      assertEquals(1, Arrays.stream(chat.encode(request)).filter(id -> id == end).count());
      assertEquals(2, Arrays.stream(trusting.encode(request)).filter(id -> id == end).count());
    }
  }

  @Test
  public void jsonTextIsOneValue() {
    List<String> others = List.of("", " ", "{}, {}", "[], \"messages\": []", "{}], \"x\": [1", "[1",
                                  "\"a", "\"a\\\"");
    for (String text : others) {
      assertThrows(text, IllegalArgumentException.class, () -> ChatRequest.json(text));
      assertThrows(text, IllegalArgumentException.class,
                   () -> new ChatRequest().addMessageJson(text));
    }
    var request = new ChatRequest().addMessage("user", "a");
    try (var echo = new ChatTemplate(example, Map.of("template_text", "{{ x | tojson }}"))) {
      for (String text : List.of("1", "\"], \\\"{\\\\\"", "[{\"a\": \"}\", \"b\": []}, null]")) {
        assertEquals(text, echo.render(request.set("x", ChatRequest.json(text))));
      }
    }
  }

  @Test
  public void aMapMayBeUsedAgain() throws JSONException {
    JSONObject recorded = Recorded.rows("example").get(0);
    ChatRequest request = new ChatRequest().addGenerationPrompt();
    Map<String, String> reused = new LinkedHashMap<>();
    for (JSONObject message : Recorded.objects(recorded, "messages")) {
      reused.put("role", message.getString("role"));
      reused.put("content", message.getString("content"));
      request.addMessage(reused);
    }
    try (ChatTemplate chat = new ChatTemplate(example, null)) {
      assertEquals(recorded.getString("rendered"), chat.render(request));
    }
  }

  @Test
  public void badRequestsThrow() {
    try (var bert = HuggingFaceTokenizer.newInstance(Recorded.BERT)) {
      assertFalse(bert.hasChatTemplate());
      assertThrows(TokloadException.class, () -> new ChatTemplate(bert));
    }
    var request = new ChatRequest().addMessage("user", "Hello");
    var options = Map.of("template_text", "{{ raise_exception('Too shallow') }}");
    try (var chat = new ChatTemplate(example, options)) {
      var failure = assertThrows(TokloadException.class, () -> chat.render(request));
      assertEquals(TokloadException.Code.TEMPLATE, failure.getCode());
      assertTrue(failure.getMessage(), failure.getMessage().contains("Too shallow"));
    }
    try (var chat = new ChatTemplate(example)) {
      assertThrows(IllegalArgumentException.class, () -> chat.encode(request, -1));
      List<Object> cycle = new ArrayList<>();
      cycle.add(cycle);
      for (Object value : List.of(cycle, new Object())) {
        assertThrows(IllegalArgumentException.class, () -> request.set("x", value));
      }
      request.set("x", ChatRequest.json("[1,]"));
      assertThrows(TokloadException.class, () -> chat.encode(request));
      assertThrows(IllegalArgumentException.class, () -> request.set("messages", List.of()));
    }
  }

  @Test
  public void aStreamGivesWholeCharacters() throws JSONException {
    try (DecodeStream stream = new DecodeStream(example)) {
      for (JSONObject row : Recorded.rows("ids")) {
        assertEquals(row.getString("decoded"), pushAll(stream, ints(row, "ids")));
      }
      assertThrows(TokloadException.class, () -> stream.push(-5));
    }
  }

  @Test
  public void aStopStringEndsAStream() {
    try (DecodeStream stream = new DecodeStream(example, true, "never", "\nUser:")) {
      stream.prime(example.encodeIds("When?"));
      assertNull(stream.getStoppedBy());
      assertEquals("At six.", pushAll(stream, example.encodeIds("At six.\nUser: Thanks")));
      assertEquals("\nUser:", stream.getStoppedBy());
    }
  }

  private static String pushAll(DecodeStream stream, int[] ids) {
    StringBuilder text = new StringBuilder();
    for (int id : ids) {
      text.append(stream.push(id));
    }
    return text + stream.flush();
  }
}
