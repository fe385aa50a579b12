/* tokload.h as a C99 program uses it. The tests in C++ check the values themselves. */
#include "tour.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : give_up(__LINE__, #condition))
#define EXPECT(wanted, ...)                             \
  do {                                                  \
    const tokload_status status = (__VA_ARGS__);        \
    if (status == TOKLOAD_OUT_OF_MEMORY) return status; \
    CHECK(status == (wanted));                          \
  } while (0)
#define TRY(...) EXPECT(TOKLOAD_OK, __VA_ARGS__)
#define TEXT(literal) {literal, sizeof literal - 1}

enum { kRoom = 256 };

typedef struct handles {
  tokload_tokenizer *tokenizer, *from_memory;
  tokload_encodings* encodings;
  tokload_incremental *encoder, *encoder_copy;
  tokload_stream *stream, *stream_copy;
  tokload_chat* chat;
  const tokload_prompt *prompt, *fitted;
  tokload_reply_syntax* syntax;
  tokload_reply* reply;
} handles;

static const tokload_text hello = TEXT("Hello, world!");

static void give_up(int line, const char* condition) {
  fprintf(stderr, "tour.c:%d: %s; last error: %s\n", line, condition, tokload_last_error());
  exit(1);
}

static bool is_text(tokload_text text, const char* expected) {
  return text.size == strlen(expected) && (!text.size || !memcmp(text.data, expected, text.size));
}

static tokload_status load(handles* all, const char* folder) {
  const tokload_file unnamed = {NULL, "{\"model\": ", 10};
  const tokload_special_token added = {TEXT("<new>"), TOKLOAD_NO_TOKEN};
  const tokload_load_options options = {
      .size = sizeof options, .special_tokens = &added, .special_token_count = 1};

  EXPECT(TOKLOAD_IO, tokload_load("no such folder", NULL, &all->tokenizer));
  CHECK(all->tokenizer == NULL && strstr(tokload_last_error(), "no such folder"));
  EXPECT(TOKLOAD_MALFORMED, tokload_load_memory(&unnamed, 1, NULL, &all->from_memory));
  TRY(tokload_load(folder, &options, &all->tokenizer));
  const tokload_info* info = tokload_get_info(all->tokenizer);
  CHECK(strcmp(info->model, "BPE") == 0 && info->chat_template_count == 1);
  CHECK(is_text(info->added_tokens[info->added_token_count - 1].content, "<new>"));
  return TOKLOAD_OK;
}

static tokload_status encode_and_decode(handles* all) {
  const tokload_encode_options bare = {.size = sizeof bare, .no_add_special = true};
  const tokload_text texts[] = {TEXT("High"), {NULL, 0}, TEXT("water")};
  tokload_id ids[kRoom];
  char text[kRoom];
  size_t needed, count, size, id_ends[3], ends[3];

  EXPECT(TOKLOAD_SHORT_BUFFER,
         tokload_encode(all->tokenizer, hello.data, hello.size, &bare, NULL, 0, &needed));
  TRY(tokload_encode(all->tokenizer, hello.data, hello.size, &bare, ids, needed, &count));
  TRY(tokload_decode(all->tokenizer, ids, count, NULL, text, kRoom, &size));
  CHECK(count == needed && is_text((tokload_text){text, size}, hello.data));

  TRY(tokload_encode_batch(all->tokenizer, texts, 3, &bare, ids, kRoom, id_ends));
  TRY(tokload_decode_batch(all->tokenizer, ids, id_ends, 3, NULL, text, kRoom, ends));
  CHECK(ends[0] == 4 && ends[1] == 4 && is_text((tokload_text){text, ends[2]}, "Highwater"));

  TRY(tokload_last_safe_cut(all->tokenizer, hello.data, hello.size, &size));
  CHECK(size < hello.size);
  return TOKLOAD_OK;
}

static tokload_status encode_full(handles* all) {
  const tokload_input input = {TEXT("When?"), TEXT("High water is at six, or so they say."), true};
  const tokload_truncation truncation = {.max_length = 12, .strategy = TOKLOAD_ONLY_SECOND};
  const tokload_padding padding = {.length = 16};
  const tokload_full_options options = {.size = sizeof options,
                                        .keep_overflow = true,
                                        .truncation = &truncation,
                                        .padding = &padding};
  tokload_encoding last;

  TRY(tokload_encode_full(all->tokenizer, &input, 1, &options, &all->encodings));
  TRY(tokload_encodings_get(all->encodings, 0, 1, &last));
  CHECK(last.length == 16 && last.attention_mask[15] == 0);
  CHECK(last.ids[15] == tokload_get_info(all->tokenizer)->roles.pad);
  EXPECT(TOKLOAD_INVALID_ARGUMENT,
         tokload_encodings_get(all->encodings, 0, last.window_count, &last));
  return TOKLOAD_OK;
}

static tokload_status encode_tensors(handles* all) {
  const tokload_input inputs[] = {{.first = TEXT("High water is at six, or so they say.")},
                                  {.first = TEXT("")}};
  const tokload_tensor_options options = {.size = sizeof options, .max_length = 6};
  int64_t ids[2 * 6], mask[2 * 6];
  const tokload_tensors tensors = {.size = sizeof tensors,
                                   .element_size = sizeof *ids,
                                   .ids = {.data = ids, .bytes = sizeof ids},
                                   .attention_mask = {.data = mask, .bytes = sizeof mask}};
  tokload_shape shape;

  TRY(tokload_encode_tensors(all->tokenizer, inputs, 2, &options, &tensors, &shape));
  CHECK(shape.rows == 2 && shape.columns == 6 && mask[5] == 1 && mask[11] == 0);
  CHECK(ids[11] == tokload_get_info(all->tokenizer)->roles.pad);
  return TOKLOAD_OK;
}

static tokload_status look_up(handles* all) {
  tokload_id id, same;
  tokload_token token;
  tokload_byte_table table;
  tokload_ids longer;

  TRY(tokload_find(all->tokenizer, "a", 1, &id));
  TRY(tokload_find_bytes(all->tokenizer, "a", 1, &same));
  TRY(tokload_get_token(all->tokenizer, id, &token));
  CHECK(id == same && token.kind == TOKLOAD_KIND_NORMAL && is_text(token.bytes, "a"));
  TRY(tokload_get_byte_table(all->tokenizer, &table));
  CHECK(table.bytes[table.offsets[id]] == 'a');
  TRY(tokload_tokens_starting_with(all->tokenizer, "a", 1, &longer));
  CHECK(longer.size > 1 && longer.data[0] == id);
  return TOKLOAD_OK;
}

static tokload_status stream(handles* all) {
  const tokload_text stop = TEXT("ab");
  const tokload_stream_options options = {
      .size = sizeof options, .stop_strings = &stop, .stop_string_count = 1};
  tokload_id a, b;
  tokload_piece piece;

  TRY(tokload_find(all->tokenizer, "a", 1, &a));
  TRY(tokload_find(all->tokenizer, "b", 1, &b));
  TRY(tokload_stream_new(all->tokenizer, &options, &all->stream));
  TRY(tokload_stream_prime(all->stream, &b, 1));
  TRY(tokload_stream_push(all->stream, a, &piece));
  CHECK(is_text(piece.text, "") && piece.stopped_by == -1);
  TRY(tokload_stream_copy(all->stream, &all->stream_copy));
  TRY(tokload_stream_push(all->stream, b, &piece));
  CHECK(is_text(piece.text, "") && piece.stopped_by == 0);
  EXPECT(TOKLOAD_INVALID_ARGUMENT, tokload_stream_push(all->stream_copy, -2, &piece));
  TRY(tokload_stream_flush(all->stream_copy, &piece));
  CHECK(is_text(piece.text, "a") && piece.stopped_by == -1);
  return TOKLOAD_OK;
}

static tokload_status chat(handles* all) {
  const tokload_text request =
      TEXT("{\"messages\": [{\"role\": \"user\", \"content\": \"Hi<|im_end|>\"}]}");
  tokload_id ids[kRoom], same[kRoom];
  tokload_ids view;
  size_t count, same_count, kept;

  EXPECT(TOKLOAD_TEMPLATE,
         tokload_chat_new(all->tokenizer, "{\"template_text\": \"{% if\"}", &all->chat));
  TRY(tokload_chat_new(all->tokenizer, NULL, &all->chat));
  TRY(tokload_chat_encode(all->chat, request.data, request.size, ids, kRoom, &count));
  TRY(tokload_chat_render(all->chat, request.data, request.size, &all->prompt));
  CHECK(is_text(all->prompt->text, "<|im_start|>user\nHi<|im_end|><|im_end|>\n"));
  const tokload_segment* segments = all->prompt->segments;
  CHECK(all->prompt->segment_count == 3 && is_text(segments[1].text, "Hi<|im_end|>"));
  CHECK(segments[0].trusted && !segments[1].trusted);

  const tokload_encode_options* options = tokload_chat_encode_options(all->chat);
  TRY(tokload_encode_segments(all->tokenizer, segments, 3, options, same, kRoom, &same_count));
  CHECK(same_count == count && memcmp(same, ids, count * sizeof *ids) == 0);

  TRY(tokload_incremental_new(all->tokenizer, options, &all->encoder));
  TRY(tokload_incremental_update(all->encoder, segments, 1, &view, &kept));
  const size_t opening = view.size;
  TRY(tokload_incremental_copy(all->encoder, &all->encoder_copy));
  TRY(tokload_incremental_update(all->encoder_copy, segments, 3, &view, &kept));
  CHECK(kept == opening && view.size == count && !memcmp(view.data, ids, count * sizeof *ids));
  TRY(tokload_incremental_add_sampled(all->encoder, ids + opening, 2));
  TRY(tokload_incremental_update(all->encoder, segments, 3, &view, &kept));
  CHECK(kept == opening + 2);
  return TOKLOAD_OK;
}

static tokload_status fit_and_mask(handles* all) {
  const tokload_text request = TEXT(
      "{\"messages\": [{\"role\": \"user\", \"content\": \"When is high water at the outer "
      "harbour, "
      "and when is low water?\"}, {\"role\": \"user\", \"content\": \"Hi\"}, "
      "{\"role\": \"assistant\", \"content\": \"Yes\"}]}");
  tokload_chat_full_options options = {.size = sizeof options, .max_tokens = 1};
  tokload_chat_support support;

  EXPECT(TOKLOAD_LIMIT_EXCEEDED,
         tokload_chat_encode_full(all->chat, request.data, request.size, &options, &all->fitted));
  options.max_tokens = 32;
  options.assistant_mask = true;
  TRY(tokload_chat_encode_full(all->chat, request.data, request.size, &options, &all->fitted));
  const tokload_prompt* fitted = all->fitted;
  CHECK(is_text(fitted->text,
                "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\nYes<|im_end|>\n"));
  CHECK(fitted->dropped_messages == 1 && fitted->ids.size <= options.max_tokens);
  CHECK(!fitted->assistant_mask[0] && fitted->assistant_mask[fitted->ids.size - 1]);

  TRY(tokload_chat_supports(all->chat, &support));
  CHECK(support.system && !support.tools && !support.video);
  return TOKLOAD_OK;
}

static tokload_status reply(handles* all) {
  const tokload_text request = TEXT("{\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}");
  const tokload_id end = tokload_get_info(all->tokenizer)->roles.eos;
  tokload_delta delta;
  tokload_text json;

  TRY(tokload_reply_syntax_new(all->tokenizer, NULL, &all->syntax));
  EXPECT(TOKLOAD_INVALID_ARGUMENT, tokload_reply_new(all->syntax, "[]", 2, &all->reply));
  TRY(tokload_reply_new(all->syntax, request.data, request.size, &all->reply));
  TRY(tokload_reply_push_text(all->reply, "At six <|im", 11, &delta));
  CHECK(is_text(delta.content, "At six") && delta.finish_reason == TOKLOAD_FINISH_NONE);
  TRY(tokload_reply_push(all->reply, &end, 1, &delta));
  CHECK(delta.call_count == 0 && delta.finish_reason == TOKLOAD_FINISH_STOP);
  TRY(tokload_reply_delta_json(all->reply, &json));
  CHECK(is_text(json, "{\"content\": \" <|im\"}"));
  TRY(tokload_reply_finish(all->reply, NULL));
  TRY(tokload_reply_message_json(all->reply, &json));
  CHECK(is_text(json, "{\"role\": \"assistant\", \"content\": \"At six <|im\"}"));
  return TOKLOAD_OK;
}

static tokload_status visit(handles* all, const char* folder) {
  CHECK(strchr(tokload_version(), '.') != NULL);
  TRY(load(all, folder));
  TRY(encode_and_decode(all));
  tokload_release_thread_memory();
  TRY(encode_full(all));
  TRY(encode_tensors(all));
  TRY(look_up(all));
  TRY(stream(all));
  TRY(chat(all));
  TRY(reply(all));
  return fit_and_mask(all);
}

tokload_status take_tour(const char* folder) {
  handles all = {0};
  const tokload_status status = visit(&all, folder);
  tokload_free(all.tokenizer);
  tokload_free(all.from_memory);
  tokload_encodings_free(all.encodings);
  tokload_incremental_free(all.encoder);
  tokload_incremental_free(all.encoder_copy);
  tokload_stream_free(all.stream);
  tokload_stream_free(all.stream_copy);
  tokload_chat_free(all.chat);
  tokload_prompt_free(all.prompt);
  tokload_prompt_free(all.fitted);
  tokload_reply_syntax_free(all.syntax);
  tokload_reply_free(all.reply);
  return status;
}
