package tokload;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.json.JSONObject;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** Closing, forgetting to, and threads. After each test no C++ object may be left. */
public final class LifetimeTest {
  private static HuggingFaceTokenizer load() {
    return HuggingFaceTokenizer.newInstance(Recorded.EXAMPLE);
  }

  @Before
  public void freeWhatWasForgotten() throws InterruptedException {
    for (int attempt = 0; attempt < 200 && Handle.liveCount() != 0; attempt++) {
      System.gc();
      Thread.sleep(10);
      load().close();
    }
  }

  @After
  public void nothingIsLeft() {
    assertEquals(0, Handle.liveCount());
  }

  @Test
  public void whatIsForgottenIsFreed() throws InterruptedException {
    List<Object> forgotten = new ArrayList<>(List.of(load(), new DecodeStream(load())));
    assertNotEquals(0, Handle.liveCount());
    forgotten.clear();
    freeWhatWasForgotten();
  }

  @Test
  public void aBadOptionLeavesNothing() {
    assertThrows(IllegalArgumentException.class,
                 () -> HuggingFaceTokenizer.newInstance(Recorded.EXAMPLE, Map.of("stride", "far")));
  }

  @Test
  public void closingATokenizerLeavesWhatWasMadeOfIt() throws Exception {
    HuggingFaceTokenizer tokenizer = load();
    ChatTemplate chat = new ChatTemplate(tokenizer);
    DecodeStream stream = new DecodeStream(tokenizer);
    tokenizer.close();
    tokenizer.close();
    assertThrows(IllegalStateException.class, () -> tokenizer.encodeIds("a"));
    assertThrows(IllegalStateException.class, () -> tokenizer.idToToken(0));
    assertThrows(IllegalStateException.class, () -> new DecodeStream(tokenizer));

    ChatRequest request = new ChatRequest().addMessage("user", "a");
    assertEquals("<|im_start|>user\na<|im_end|>\n", chat.render(request));
    assertEquals("<|im_start|>", stream.push(chat.encode(request)[0]));
    chat.close();
    stream.close();
    assertThrows(IllegalStateException.class, () -> chat.encode(request));
    assertThrows(IllegalStateException.class, stream::flush);
  }

  @Test
  public void aCallUnderWayKeepsItsObject() {
    HuggingFaceTokenizer tokenizer = load();
    tokenizer.handle.acquire();
    tokenizer.close();
    assertEquals(1, Handle.liveCount());
    tokenizer.handle.release();
  }

  @Test(timeout = 120_000)
  public void threadsGetTheRightIdsUntilItIsClosed() throws Exception {
    JSONObject row = Recorded.rows("ids").get(4);
    String text = row.getString("text");
    int[] ids = Recorded.ints(row, "ids");
    long[] wideIds = Recorded.longs(row, "ids");
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (int round = 0; round < 20; round++) {
      HuggingFaceTokenizer tokenizer = load();
      CountDownLatch calls = new CountDownLatch(200);
      Runnable encodeForever = () -> {
        while (true) {
          calls.countDown();
          assertArrayEquals(ids, tokenizer.encodeIds(text));
          assertArrayEquals(wideIds, tokenizer.encode(text).getIds());
        }
      };
      List<Future<?>> ends = new ArrayList<>();
      for (int thread = 0; thread < 4; thread++) {
        ends.add(
            threads.submit(() -> assertThrows(IllegalStateException.class, encodeForever::run)));
      }
      calls.await();
      tokenizer.close();
      for (Future<?> end : ends) {
        end.get();
      }
    }
    threads.shutdown();
  }
}
