// The methods of Native.java, which says what each takes and gives.
#include <jni.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "boundary.hpp"
#include "encodings.hpp"
#include "tokload/chat.hpp"
#include "tokload/tokload.hpp"
#include "values.hpp"

namespace tokload::jni {
namespace {

void free_handle(JNIEnv*, jlong handle) { delete held_by(handle); }

// ---- Loading ----

LoadOptions load_options(JNIEnv* env, jstring pattern, jstring normalizer) {
  LoadOptions options;
  options.pattern = string_of(env, pattern);
  options.normalizer = string_of(env, normalizer);
  return options;
}

jlong load(JNIEnv* env, jstring source, jstring pattern, jstring normalizer) {
  const std::string path = string_of(env, source);
  // The system would read only as far as that character, and so open another file.
  if (path.find('\0') != path.npos) throw Error(ErrorCode::InvalidArgument, "the path holds a NUL");
  return new_handle(
      Tokenizer::load(std::filesystem::u8path(path), load_options(env, pattern, normalizer)));
}

jlong load_memory(JNIEnv* env, jobjectArray file_names, jobjectArray contents,
                  jintArray file_starts, jintArray file_sizes, jstring pattern,
                  jstring normalizer) {
  const std::vector<std::string> names = strings_of(env, file_names);
  const std::vector<std::int32_t> starts = ints_of(env, file_starts);
  const std::vector<std::int32_t> sizes = ints_of(env, file_sizes);
  jclass byte_array = checked(env->FindClass("[B"));
  std::vector<std::string> copies(names.size());
  std::vector<MemoryFile> files;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const Local<jobject> content(env, env->GetObjectArrayElement(contents, java_size(at)));
    const auto size = static_cast<std::size_t>(sizes[at]);
    if (env->IsInstanceOf(*content, byte_array)) {
      // A copy, because pinning the array would hold up the garbage collector for the whole load.
      copies[at].resize(size);
      env->GetByteArrayRegion(static_cast<jbyteArray>(*content), starts[at], sizes[at],
                              reinterpret_cast<jbyte*>(copies[at].data()));
      files.push_back({names[at], copies[at]});
    } else {
      const auto* bytes = static_cast<const char*>(checked(env->GetDirectBufferAddress(*content)));
      files.push_back({names[at], {bytes + starts[at], size}});
    }
  }
  return new_handle(Tokenizer::load_memory(files, load_options(env, pattern, normalizer)));
}

// ---- What was loaded ----

const Info& info_of(jlong tokenizer) { return value_of<Tokenizer>(tokenizer).info(); }

jintArray facts(JNIEnv* env, jlong tokenizer) {
  const Info& info = info_of(tokenizer);
  const auto number = [](std::size_t size) {
    return static_cast<std::int32_t>(std::min<std::size_t>(size, INT32_MAX));
  };
  std::vector<std::int32_t> numbers = {
      number(info.vocab_size),
      number(info.model_vocab_size),
      number(info.chat_templates.size()),
      info.max_length != 0 ? number(info.max_length) : -1,
      info.truncation ? number(info.truncation->max_length) : -1,
      number(info.truncation ? info.truncation->stride : 0),
      number(info.padding ? info.padding->multiple_of : 0),
  };
  static_assert(std::size(kRoleNames) == 15, "Role.java must list the same roles");
  for (const RoleName& role : kRoleNames) numbers.push_back(info.roles.*role.id);
  numbers.insert(numbers.end(), info.stop_ids.begin(), info.stop_ids.end());
  return java_ints(env, numbers);
}

jbyteArray spelling(JNIEnv* env, jlong tokenizer, jint id) {
  const Token token = value_of<Tokenizer>(tokenizer).token(id);
  return token.kind == TokenKind::Hole ? nullptr : java_bytes(env, token.spelling);
}

jint find(JNIEnv* env, jlong tokenizer, jstring token) {
  return value_of<Tokenizer>(tokenizer).find(*Utf8(env, token));
}

// ---- Encoding ----

jintArray ids_of(JNIEnv* env, jlong tokenizer, const Utf8& text, jboolean add_special,
                 jboolean parse_special) {
  EncodeOptions options;
  options.add_special = add_special != JNI_FALSE;
  options.parse_special = parse_special != JNI_FALSE;
  return java_ints(env, value_of<Tokenizer>(tokenizer).encode(*text, options));
}

jintArray encode_string(JNIEnv* env, jlong tokenizer, jstring text, jboolean add_special,
                        jboolean parse_special) {
  return ids_of(env, tokenizer, Utf8(env, text), add_special, parse_special);
}

jintArray encode_chars(JNIEnv* env, jlong tokenizer, jcharArray text, jint length,
                       jboolean add_special, jboolean parse_special) {
  static_assert(utf16::kBlock <= 32, "Native.SPARE_CHARS is too small");
  return ids_of(env, tokenizer, Utf8(env, text, static_cast<std::size_t>(length)), add_special,
                parse_special);
}

jintArray encode_inputs(JNIEnv* env, const Tokenizer& tokenizer,
                        const std::vector<TextPair>& inputs, jintArray settings,
                        jboolean add_special, jboolean keep_overflow) {
  const std::vector<std::int32_t> given = ints_of(env, settings);
  FullOptions options =
      full_options({given[0], given[1], given[2], given[3], given[4]}, tokenizer.info());
  options.add_special = add_special != JNI_FALSE;
  options.keep_overflow = keep_overflow != JNI_FALSE;
  const std::vector<Encoding> batch = tokenizer.encode_full_batch(inputs, options).value();
  PackedEncodings packed;
  for (const Encoding& encoding : batch) packed.add(encoding);
  return java_ints(env, packed.numbers());
}

jintArray encode_texts(JNIEnv* env, jlong tokenizer, jobjectArray texts, jobjectArray pairs,
                       jintArray settings, jboolean add_special, jboolean keep_overflow) {
  const std::vector<std::string> firsts = strings_of(env, texts), seconds = strings_of(env, pairs);
  std::vector<TextPair> inputs(firsts.begin(), firsts.end());
  for (std::size_t at = 0; at < seconds.size(); ++at) inputs[at].second = seconds[at];
  return encode_inputs(env, value_of<Tokenizer>(tokenizer), inputs, settings, add_special,
                       keep_overflow);
}

jintArray encode_words(JNIEnv* env, jlong tokenizer, jobjectArray words, jintArray settings,
                       jboolean add_special, jboolean keep_overflow) {
  const std::vector<std::string> strings = strings_of(env, words);
  return encode_inputs(env, value_of<Tokenizer>(tokenizer), {TextPair(WordList(TextList(strings)))},
                       settings, add_special, keep_overflow);
}

// ---- Decoding ----

jbyteArray decode(JNIEnv* env, jlong tokenizer, jintArray ids, jboolean skip_special) {
  DecodeOptions options;
  options.skip_special = skip_special != JNI_FALSE;
  return java_bytes(env, value_of<Tokenizer>(tokenizer).decode(ints_of(env, ids), options));
}

jlong new_stream(JNIEnv* env, jlong tokenizer, jboolean skip_special, jobjectArray stop_strings) {
  StreamOptions options;
  options.skip_special = skip_special != JNI_FALSE;
  options.stop_strings = strings_of(env, stop_strings);
  return new_handle(DecodeStream(value_of<Tokenizer>(tokenizer), std::move(options)));
}

void prime(JNIEnv* env, jlong stream, jintArray prompt) {
  value_of<DecodeStream>(stream).prime(ints_of(env, prompt)).value();
}

jbyteArray push(JNIEnv* env, jlong stream, jint id) {
  return java_bytes(env, value_of<DecodeStream>(stream).push(id).value());
}

jbyteArray flush(JNIEnv* env, jlong stream) {
  return java_bytes(env, value_of<DecodeStream>(stream).flush().value());
}

jint stopped_by(JNIEnv*, jlong stream) {
  const auto place = value_of<DecodeStream>(stream).stopped_by();
  return place ? static_cast<jint>(*place) : -1;
}

// ---- Chat templates ----

jlong new_chat(JNIEnv* env, jlong tokenizer, jstring options) {
  return new_handle(ChatTemplate::load(value_of<Tokenizer>(tokenizer),
                                       ChatOptions::from_json(*Utf8(env, options)).value()));
}

jbyteArray render_chat(JNIEnv* env, jlong chat, jstring request) {
  return java_bytes(env,
                    value_of<ChatTemplate>(chat).render_json(*Utf8(env, request)).value().text);
}

jintArray encode_chat(JNIEnv* env, jlong chat, jstring request, jint max_tokens) {
  ChatFullOptions options;
  if (max_tokens != INT32_MAX) options.max_tokens = static_cast<std::size_t>(max_tokens);
  const ChatTemplate& loaded = value_of<ChatTemplate>(chat);
  return java_ints(env, loaded.encode_full_json(*Utf8(env, request), options).value().ids);
}

bool register_methods(JNIEnv* env) {
#define TOKLOAD_STRING "Ljava/lang/String;"
  const JNINativeMethod methods[] = {
      method<free_handle>("free", "(J)V"),
      method<load>("load", "(" TOKLOAD_STRING TOKLOAD_STRING TOKLOAD_STRING ")J"),
      method<load_memory>("loadMemory",
                          "([" TOKLOAD_STRING
                          "[Ljava/lang/Object;[I[I" TOKLOAD_STRING TOKLOAD_STRING ")J"),
      method<facts>("facts", "(J)[I"),
      method<spelling>("spelling", "(JI)[B"),
      method<find>("find", "(J" TOKLOAD_STRING ")I"),
      method<encode_string>("encodeString", "(J" TOKLOAD_STRING "ZZ)[I"),
      method<encode_chars>("encodeChars", "(J[CIZZ)[I"),
      method<encode_texts>("encodeTexts", "(J[" TOKLOAD_STRING "[" TOKLOAD_STRING "[IZZ)[I"),
      method<encode_words>("encodeWords", "(J[" TOKLOAD_STRING "[IZZ)[I"),
      method<decode>("decode", "(J[IZ)[B"),
      method<new_stream>("newStream", "(JZ[" TOKLOAD_STRING ")J"),
      method<prime>("prime", "(J[I)V"),
      method<push>("push", "(JI)[B"),
      method<flush>("flush", "(J)[B"),
      method<stopped_by>("stoppedBy", "(J)I"),
      method<new_chat>("newChat", "(J" TOKLOAD_STRING ")J"),
      method<render_chat>("renderChat", "(J" TOKLOAD_STRING ")[B"),
      method<encode_chat>("encodeChat", "(J" TOKLOAD_STRING "I)[I"),
  };
#undef TOKLOAD_STRING
  jclass natives = env->FindClass("tokload/Native");
  return natives != nullptr &&
         env->RegisterNatives(natives, methods, java_size(std::size(methods))) == JNI_OK;
}

}  // namespace
}  // namespace tokload::jni

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* machine, void*) {
  JNIEnv* env = nullptr;
  if (machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
  return tokload::jni::register_methods(env) ? JNI_VERSION_1_6 : JNI_ERR;
}
