// Published vocab.txt and rank files, by how they start, so that part of one is known for a part.
// tools/list_hashes.py prints the numbers for a row.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tokload/api/info.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct PublishedList {
  const char* title;
  Format format;
  /// The ids that tell it apart. `first` is past the 256 bytes; and where it extends a shorter
  /// list, the first mark is just past the end of that.
  std::uint32_t first, end;
  /// The low half of the fingerprint of the tokens from `first` up to each mark that is not past
  /// `end`. The marks double, so the last one that a file reaches covers half of it or more.
  std::uint32_t hashes[11];

  [[nodiscard]] constexpr std::size_t mark(std::size_t step) const {
    return first + (std::size_t{128} << step);
  }
};

// clang-format off
inline constexpr PublishedList kPublishedLists[] = {
    {"uncased BERT", Format::VocabTxt, 0, 30522,
     {0xFCEE74AF, 0x6A7A6074, 0x43FE758C, 0x98C7F0A9, 0x0CE6F693, 0xA27878A8, 0xF9128564,
      0xD14F7953}},
    {"cased BERT", Format::VocabTxt, 0, 28996,
     {0xE332D30D, 0xA1686795, 0x4B562A11, 0xD38E593A, 0xECC96472, 0x0D909905, 0x9C976D64,
      0x3749F1D4}},
    {"Chinese BERT", Format::VocabTxt, 0, 21128,
     {0x26440DD4, 0xCE65A362, 0xFE19EED9, 0x5BC06B16, 0x75FCA4BA, 0x843C649E, 0xD268744B,
      0x8BB28279}},
    {"multilingual BERT", Format::VocabTxt, 0, 119547,
     {0x26440DD4, 0x87D92C06, 0xFDA8045F, 0xD7AD9C5C, 0xCA5F0FD2, 0x5F23AD61, 0x41C9563A,
      0x4F929893, 0x2EAF5043, 0x18958304}},
    {"MPNet", Format::VocabTxt, 0, 30527,
     {0x31C263BA, 0x604CD99D, 0x0671679B, 0x3814E5DA, 0x07F5CC22, 0xF503E5AC, 0x8A8F06BB,
      0xEB92F116}},
    {"GPT-2", Format::Tiktoken, 256, 50256,
     {0x2968003B, 0x8D547F0E, 0xF3C3DC7C, 0x430F1781, 0x3A55C022, 0x9EF7DADF, 0xCEBB9D93,
      0xF7226C17, 0x5DF3E021}},
    {"p50k_base", Format::Tiktoken, 50130, 50281,
     {0x3A5B4CC6}},
    {"Whisper", Format::Tiktoken, 256, 50257,
     {0xE1F1328C, 0xCF1FC7F5, 0xE0F116D3, 0xF5947786, 0x4E7A2F30, 0xA3C9D77E, 0x42D9F8C6,
      0x53D6088C, 0x0E3A5619}},
    {"cl100k_base", Format::Tiktoken, 256, 100256,
     {0x95AE01C9, 0x1BC03EA9, 0x44C91FC2, 0x9FDC578C, 0x7659068B, 0x8DD3AED3, 0x54BF908D,
      0x9307A599, 0x339E64E6, 0x5FE73516}},
    {"Llama 3", Format::Tiktoken, 100129, 128000,
     {0xB60B9D18, 0x1976C7B2, 0x905C0D32, 0xCB949BE8, 0xD337B709, 0x988BE8AE, 0xAED3B2FC,
      0x0A7793A3}},
    {"o200k_base", Format::Tiktoken, 256, 199998,
     {0x5C7BC610, 0xA32250E3, 0x676DDD2E, 0x608AD45E, 0x5820B407, 0x4EFDA0ED, 0x5AB09A80,
      0x12C1F66B, 0x6FC017BE, 0x0A40D971, 0x77252729}},
    {"Kimi K2", Format::Tiktoken, 256, 163584,
     {0xFDA38FAD, 0x7C2876B1, 0xB7F278A6, 0x574B84B8, 0xFC2E726D, 0xED6F3F86, 0x90B53863,
      0x145AA1E0, 0x834CA36E, 0x548B0989, 0xE9D01C23}},
    {"Qwen", Format::Tiktoken, 256, 151643,
     {0x95AE01C9, 0x6B83918D, 0xDD07B9DF, 0x829FA5B6, 0xE654DCF0, 0x900324B9, 0xB2816B3A,
      0xAC7DC08D, 0xFDFD6E03, 0x5BFC161B, 0x6B8354F3}},
    {"RWKV", Format::RwkvVocab, 257, 65530,
     {0x4B48AF8F, 0xE5E78D2C, 0x2682CE49, 0x8B42DF6C, 0xB23E6FF5, 0x64D61F7D, 0xFA24C941,
      0x2B78E37B, 0x5A06F625}},
};
// clang-format on

}  // namespace tokload::TOKLOAD_DETAIL
