package tokload;

import java.nio.IntBuffer;

/** What a tokenizer's files say of it. */
final class Facts {
  final int vocabSize;
  final int modelVocabSize;
  final boolean hasChatTemplate;
  /** That of the truncation in tokenizer.json, or else the model's, or else -1. */
  final int maxLength;
  final int stride;
  final int padToMultipleOf;
  final int[] roleIds = new int[Role.values().length];
  final int[] stopIds;

  /** Reads the fields in the order in which `facts` in natives.cpp writes them. */
  Facts(IntBuffer numbers) {
    vocabSize = numbers.get();
    modelVocabSize = numbers.get();
    hasChatTemplate = numbers.get() != 0;
    maxLength = numbers.get();
    stride = numbers.get();
    padToMultipleOf = numbers.get();
    numbers.get(roleIds);
    stopIds = new int[numbers.remaining()];
    numbers.get(stopIds);
  }
}
