package tokload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What tools/record/java.py got from the reference libraries. Tests run in the project's root. */
final class Recorded {
  static final String EXAMPLE = "examples/tokenizer";
  static final String BERT = "tests/fixtures/pipelines/bert";

  private Recorded() {}

  static List<JSONObject> rows(String name) throws JSONException {
    try {
      return objects(new JSONObject(Files.readString(Path.of("tests/fixtures/java.json"))), name);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static List<JSONObject> objects(JSONObject parent, String name) throws JSONException {
    JSONArray array = parent.getJSONArray(name);
    List<JSONObject> objects = new ArrayList<>();
    for (int at = 0; at < array.length(); at++) {
      objects.add(array.getJSONObject(at));
    }
    return objects;
  }

  static int[] ints(JSONObject parent, String name) throws JSONException {
    JSONArray array = parent.getJSONArray(name);
    return IntStream.range(0, array.length()).map(array::optInt).toArray();
  }

  static long[] longs(JSONObject parent, String name) throws JSONException {
    return IntStream.of(ints(parent, name)).asLongStream().toArray();
  }

  static List<String> strings(JSONArray array) {
    return IntStream.range(0, array.length()).mapToObj(array::optString).toList();
  }
}
