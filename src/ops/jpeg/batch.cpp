#include "ops/jpeg/batch.hpp"

#include <cstring>
#include <utility>

#include "base/cores.hpp"
#include "graph/sink.hpp"
#include "ops/jpeg/huffman_tables.hpp"
#include "ops/jpeg/jpeg_batch.cl.hpp"
#include "ops/jpeg/jpeg_coefficients.cl.hpp"
#include "ops/jpeg/jpeg_colours.cl.hpp"
#include "ops/jpeg/jpeg_guess.cl.hpp"
#include "ops/jpeg/jpeg_huffman.cl.hpp"
#include "ops/jpeg/jpeg_inverse_dct.cl.hpp"
#include "ops/jpeg/jpeg_join.cl.hpp"

namespace pixkiln::jpeg {
namespace {

// Bounds a work-item's time. In a flat area, a guess is right once in as many pieces as an MCU has bits.
constexpr int most_run_pieces = 128;
// Each work-item is long, so small groups share one file among all of a GPU's units.
constexpr int piece_group = 64;
constexpr int block_group = 128;
// A reader loads two words beyond the one that it is in.
constexpr std::size_t scan_padding = 12;
constexpr std::size_t table_bytes = table_entries * sizeof(std::uint16_t);
// Of the parts of a batch and the rows of its planes, which kernels load as vectors.
constexpr std::size_t part_alignment = 16;

// A guess needs a few MCUs to fall into step. The lengths are primes: a flat area repeats one pattern of
// bits, in which a wrong guess can stay wrong, and so the guesses start at every place in that pattern in
// turn.
std::uint32_t piece_bits(const CodedJpeg& file) {
  constexpr std::size_t least_mcus = 3;
  constexpr std::array<std::uint32_t, 5> lengths{509, 1021, 2039, 4093, 8191};
  return *std::lower_bound(lengths.begin(), lengths.end() - 1,
                           least_mcus * 8 * file.scan.size() / file.mcus());
}

// Calls use(start, stop, interval_end). An interval's last piece takes what is left over.
template <typename Use>
void for_each_piece(const CodedJpeg& file, Use use) {
  const std::uint32_t length = piece_bits(file);
  std::uint32_t start = 0;
  for (const std::uint32_t end_byte : file.interval_ends) {
    const std::uint32_t end = 8 * end_byte;
    for (; end - start >= 2 * length; start += length) use(start, start + length, end);
    use(std::exchange(start, end), end, end);
  }
}

runtime::Grid grid_of(const runtime::Device& device, graph::Spans spans, std::size_t items) {
  // About the pixels that one stands for, which decides how many strips are worth a thread.
  constexpr int item_pixels = 64;
  return graph::span_grid(device, spans, {spans.on_cpu() ? item_pixels : 1, static_cast<int>(items)});
}

}  // namespace

Batch::Batch(runtime::DevicePtr device, std::span<const CodedJpeg* const> files)
    : device_(std::move(device)), files_(files), clean_(files.size()) {
  lay_out();
  std::byte* batch = batch_sender_.emplace(device_, words_ * sizeof(std::uint32_t)).host().data();
  std::memcpy(batch, layouts_.data(), layouts_.size() * sizeof(FileLayout));
  share_out(files.size(), [&](std::size_t number) { write_file(number, batch); });
  batch_ = batch_sender_->send();
}

void Batch::lay_out() {
  const auto take_words = [&](std::size_t bytes) {
    return std::exchange(words_, words_ + round_up(bytes, part_alignment) / sizeof(std::uint32_t));
  };
  take_words(files_.size() * sizeof(FileLayout));
  std::size_t pieces = 0;
  for (const CodedJpeg* file : files_) {
    FileLayout& layout = layouts_.emplace_back();
    layout.tables = take_words(file->codes.size() * table_bytes);
    layout.quantisers = take_words(sizeof file->quantisers);
    layout.scan = take_words(file->scan.size() + scan_padding);
    layout.first_block = std::exchange(blocks_, blocks_ + file->blocks());
    layout.luma_across = file->luma_across;
    layout.luma_blocks = file->luma_across * file->luma_down;
    layout.blocks_per_mcu = file->blocks_per_mcu();
    layout.mcus_across = file->mcus_across();
    const std::size_t chroma_width = std::size_t{CodedJpeg::block_side} * file->mcus_across();
    const std::size_t chroma_height = std::size_t{CodedJpeg::block_side} * file->mcus_down();
    layout.luma_stride = round_up(chroma_width * file->luma_across, part_alignment);
    layout.chroma_stride = round_up(chroma_width, part_alignment);
    for (int c = 0; c < file->shape.channels; ++c) {
      layout.planes.at(c) = plane_bytes_;
      plane_bytes_ += chroma_height * (c == 0 ? layout.luma_stride * file->luma_down : layout.chroma_stride);
    }
    first_pieces_.push_back(pieces);
    for_each_piece(*file, [&](auto...) { ++pieces; });
  }
  first_pieces_.push_back(pieces);
  pieces_word_ = take_words(pieces * sizeof(Piece));
}

void Batch::write_file(std::size_t number, std::byte* batch) const {
  const CodedJpeg& file = *files_[number];
  const FileLayout& layout = layouts_[number];
  const auto at = [&](std::size_t word) { return batch + word * sizeof(std::uint32_t); };
  for (std::size_t i = 0; i < file.codes.size(); ++i) {
    fill_table(file.codes.at(i), i % 2 == 0 ? Coefficients::dc : Coefficients::ac,
               {reinterpret_cast<std::uint16_t*>(at(layout.tables) + i * table_bytes), table_entries});
  }
  std::memcpy(at(layout.quantisers), file.quantisers.data(), sizeof file.quantisers);
  auto* scan = reinterpret_cast<std::uint8_t*>(at(layout.scan));
  std::fill_n(std::ranges::copy(file.scan, scan).out, scan_padding, 0);
  Piece* piece = reinterpret_cast<Piece*>(at(pieces_word_)) + first_pieces_[number];
  for_each_piece(file, [&](std::uint32_t start, std::uint32_t stop, std::uint32_t interval_end) {
    *piece++ = {start, stop, interval_end, static_cast<std::uint32_t>(number)};
  });
}

void Batch::launch_on_pieces(std::string_view kernel, const std::string_view& text,
                             const runtime::Arguments& more) {
  const graph::Spans spans{device_->schedule(), 1, piece_group};
  runtime::in_fitting_groups([&] {
    device_->launch(graph::start_program(*device_, kernel, spans)
                        .define("SHORT_CODE_BITS", short_code_bits)
                        .define("FIRST_LONG_CODE", first_long_code)
                        .define("TABLE_ENTRIES", table_entries)
                        .define("MOST_RUN_PIECES", most_run_pieces)
                        .add(kernels::jpeg_batch)
                        .add(kernels::jpeg_huffman)
                        .add(text),
                    grid_of(*device_, spans, first_pieces_.back()),
                    runtime::Arguments(batch_, pieces_word_, static_cast<int>(first_pieces_.back()), more));
  });
}

void Batch::find_runs() {
  const std::size_t pieces = first_pieces_.back();
  guesses_ = device_->allocate(pieces * sizeof(std::uint32_t));
  const runtime::BufferPtr runs = device_->allocate(pieces * sizeof(Run));
  launch_on_pieces("jpeg_guess", kernels::jpeg_guess, runtime::Arguments(guesses_));
  launch_on_pieces("jpeg_join", kernels::jpeg_join, runtime::Arguments(guesses_, runs));
  const runtime::Receiver receiver(device_, runs, 0, pieces * sizeof(Run));
  auto* true_runs = reinterpret_cast<Run*>(runs_sender_.emplace(device_, pieces * sizeof(Run)).host().data());
  const auto* found = reinterpret_cast<const Run*>(receiver.host());
  share_out(files_.size(), [&](std::size_t number) {
    const std::span own(true_runs + first_pieces_[number], true_runs + first_pieces_[number + 1]);
    std::ranges::fill(own, Run{});
    clean_[number] = static_cast<char>(follow_runs(number, found + first_pieces_[number], own.data()));
    if (!is_clean(number)) std::ranges::fill(own, Run{});
  });
}

// Whether each restart interval has exactly its blocks.
bool Batch::follow_runs(std::size_t number, const Run* found, Run* true_runs) const {
  const CodedJpeg& file = *files_[number];
  const std::size_t interval_blocks = static_cast<std::size_t>(file.interval_mcus) * file.blocks_per_mcu();
  std::size_t piece = 0;
  std::size_t next_run = 0;
  std::size_t blocks = 0;
  std::size_t blocks_due = 0;
  std::array<std::uint16_t, 4> dc{};
  bool clean = true;
  for_each_piece(file, [&](std::uint32_t /*start*/, std::uint32_t stop, std::uint32_t interval_end) {
    if (piece++ == next_run) {
      const Run& run = found[next_run];
      true_runs[next_run] = {run.pieces, static_cast<std::uint32_t>(layouts_[number].first_block + blocks),
                             dc};
      clean = clean && run.pieces > 0;
      next_run += run.pieces;
      blocks += run.blocks;
      std::ranges::transform(dc, run.dc, dc.begin(), std::plus<std::uint16_t>());
    }
    if (stop != interval_end) return;
    blocks_due = std::min(blocks_due + interval_blocks, file.blocks());
    clean = clean && blocks == blocks_due;
    dc = {};
  });
  return clean;
}

void Batch::reconstruct() {
  const std::size_t bytes = blocks_ * 64 * sizeof(std::int16_t);
  const runtime::BufferPtr coefficients = device_->allocate(bytes);
  device_->zero(coefficients, bytes);
  launch_on_pieces("jpeg_coefficients", kernels::jpeg_coefficients,
                   runtime::Arguments(guesses_, runs_sender_->send(), coefficients));

  planes_ = device_->allocate(plane_bytes_);
  const runtime::BufferPtr out_of_range = device_->allocate(files_.size() * sizeof(std::uint32_t));
  device_->zero(out_of_range, files_.size() * sizeof(std::uint32_t));
  const graph::Spans spans{device_->schedule(), 1, block_group};
  runtime::in_fitting_groups([&] {
    device_->launch(graph::start_program(*device_, "jpeg_inverse_dct", spans)
                        .add(kernels::jpeg_batch)
                        .add(kernels::jpeg_inverse_dct),
                    grid_of(*device_, spans, blocks_),
                    runtime::Arguments(batch_, static_cast<int>(files_.size()), static_cast<int>(blocks_),
                                       coefficients, planes_, out_of_range));
  });
  const auto marks = runtime::fetch<std::uint32_t>(*device_, out_of_range, files_.size());
  for (std::size_t number = 0; number < files_.size(); ++number) {
    if (marks[number] != 0) clean_[number] = 0;
  }
}

Image Batch::plane(std::size_t number, int component) const {
  const CodedJpeg& file = *files_[number];
  const FileLayout& layout = layouts_[number];
  const Shape luma = with_samples(file.shape, 1, Sample::u8);
  const Shape chroma{divide_up(luma.width, file.luma_across), divide_up(luma.height, file.luma_down)};
  return graph::from_surface(device_, {planes_, component == 0 ? luma : chroma, layout.planes.at(component),
                                       component == 0 ? layout.luma_stride : layout.chroma_stride});
}

Image Batch::pixels(std::size_t file) const {
  const CodedJpeg& coded = *files_[file];
  if (coded.shape.channels == 1) return graph::copy_of(plane(file, 0));
  const auto launch = [across = coded.luma_across, down = coded.luma_down](
                          runtime::Device& device, std::span<const graph::Surface> planes,
                          const graph::Sink& sink) {
    device.launch(sink.start_program(device, "jpeg_colours")
                      .define("ACROSS", across)
                      .define("DOWN", down)
                      .add(kernels::jpeg_colours),
                  graph::span_grid(device, sink.spans(), sink.shape()),
                  runtime::Arguments(planes[0], planes[1], planes[2], graph::size_of(sink.shape()), sink));
  };
  return graph::make_image("jpeg", coded.shape, graph::Producer{graph::spans_for(*device_, 16), launch},
                           {plane(file, 0), plane(file, 1), plane(file, 2)});
}

}  // namespace pixkiln::jpeg
