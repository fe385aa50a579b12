#include "json_lines.hpp"

#include "in_order.hpp"
#include "lines.hpp"
#include "progress.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::cli {
namespace {

class Answerer final : public Worker {
 public:
  Answerer(Reader& reader, const Answer& answer, Progress* progress)
      : reader_(reader), answer_(answer), progress_(progress) {}

  bool take() override {
    const bool taken = lines_.take(reader_);
    position_ = reader_.position();
    return taken;
  }

  void work() override {
    lines_.for_each([this](std::string_view line, std::uint64_t number) {
      const Result<detail::JsonDocument> document = detail::parse_json(line);
      const Status status = document ? answer_(document->root(), out_) : document.error();
      if (!status) throw within(Lines::place(lines_.file, number), status.error());
    });
  }

  void deliver() override {
    out_.flush();
    if (progress_ != nullptr) progress_->show(position_);
  }

 private:
  Reader& reader_;
  const Answer& answer_;
  Progress* progress_;
  Lines lines_;
  std::uint64_t position_ = 0;
  Output out_{Output::Writes::OnFlush};
};

}  // namespace

void answer_json_lines(Reader& reader, std::size_t threads, const Answer& answer) {
  Progress progress(reader.name(), reader.total_bytes());
  const bool shows_progress = !is_terminal(stdout) && reader.total_bytes() > 0;
  InOrder order;
  reader.before_waiting([&order] { order.settle(); });
  order.run(threads, [&] {
    return std::make_unique<Answerer>(reader, answer, shows_progress ? &progress : nullptr);
  });
  reader.before_waiting({});
}

}  // namespace tokload::cli
