// A batch is made in one of two ways:
// - A GPU decodes JPEGs, many in a launch, and then fits each picture.
// - Otherwise each core takes a picture all the way from its file to its numbers, while it is in that core's
// cache.
//   That costs less than handing a GPU the decoded picture would. A GPU gets the result in a few large
//   pieces, which travel while later pictures are decoded.
#include <fmt/format.h>

#include <atomic>
#include <cstring>

#include "base/cores.hpp"
#include "base/layout.hpp"
#include "files/prepared_page.hpp"
#include "runtime/card.hpp"
#include "runtime/native/backend.hpp"
#include "runtime/transfers.hpp"
#include "tensors/batch_picture.hpp"

namespace pixkiln {
namespace tensors {
namespace {

Context context_for_pictures(const Context& context) {
  if (context.runtime()->is_native() || !runtime::native::was_built()) return context;
  static const auto* const native = new Context(ContextOptions{.device = "native"});
  return *native;
}

// Gathers pictures in pinned memory, and sends each piece once it is full.
class CardUpload {
 public:
  CardUpload(runtime::DevicePtr device, std::size_t count, std::size_t picture_bytes)
      : device_(std::move(device)),
        count_(count),
        picture_bytes_(picture_bytes),
        per_piece_(divide_up(piece_bytes, picture_bytes)),
        pieces_(divide_up(count, per_piece_)) {}

  std::byte* place_of(std::size_t index) {
    Piece& piece = pieces_[index / per_piece_];
    const std::scoped_lock lock(piece.mutex);
    if (!piece.sender)
      piece.host =
          piece.sender.emplace(device_, pictures_in(index / per_piece_) * picture_bytes_).host().data();
    return piece.host + index % per_piece_ * picture_bytes_;
  }

  void finish_picture(std::size_t index) {
    Piece& piece = pieces_[index / per_piece_];
    const std::scoped_lock lock(piece.mutex);
    if (++piece.finished < pictures_in(index / per_piece_)) return;
    piece.sent = piece.sender->send();
    piece.sender.reset();
  }

  void gather(runtime::Card& card, const Tensor& tensor) {
    for (std::size_t number = 0; number < pieces_.size(); ++number) {
      card.pack(*pieces_[number].sent, {.bytes = pictures_in(number) * picture_bytes_}, tensor.buffer(),
                number * per_piece_ * picture_bytes_);
    }
    device_->finish();
  }

 private:
  // The bus takes 0.2 ms for this, which is all that the last piece adds to the time.
  static constexpr std::size_t piece_bytes = 8 << 20;

  struct Piece {
    std::mutex mutex;
    std::optional<runtime::Sender> sender;
    std::byte* host = nullptr;
    std::size_t finished = 0;
    runtime::BufferPtr sent;
  };

  [[nodiscard]] std::size_t pictures_in(std::size_t piece) const {
    return std::min(per_piece_, count_ - piece * per_piece_);
  }

  runtime::DevicePtr device_;
  std::size_t count_;
  std::size_t picture_bytes_;
  std::size_t per_piece_;
  std::vector<Piece> pieces_;
};

class Inputs {
 public:
  using Work = std::function<void(std::size_t index, const io::ImageFile&)>;

  /// The arguments must outlive this.
  Inputs(const std::vector<BatchInput>& inputs, const BatchOptions& options)
      : inputs_(inputs), options_(options), first_(open(0)) {}

  [[nodiscard]] std::size_t size() const { return inputs_.size(); }
  [[nodiscard]] const io::ImageFile& first() const { return first_; }

  /// On all cores. They are begun in order, so the error is that of the first bad one.
  void for_each(std::size_t start, std::size_t count, const Work& work) const {
    std::vector<std::exception_ptr> failures(count);
    std::vector<std::vector<std::string>> notices(count);
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    share_out(count, [&](std::size_t /*turn*/) {
      if (failed) return;
      const std::size_t number = next++;
      try {
        const io::ImageFile file = start + number == 0 ? first_ : open(start + number);
        work(start + number, file);
        if (options_.notice) notices[number] = notices_of(file);
      } catch (...) {
        failures[number] = std::current_exception();
        failed = true;
      }
    });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
    for (const std::vector<std::string>& own : notices) std::ranges::for_each(own, options_.notice);
  }

 private:
  [[nodiscard]] io::ImageFile open(std::size_t index) const {
    if (const auto* path = std::get_if<std::filesystem::path>(&inputs_[index]))
      return io::ImageFile::of_file_or_pipe(*path);
    return {fmt::format("the bytes at index {}", index),
            io::Input::borrowing(std::get<Bytes>(inputs_[index]))};
  }

  static std::vector<std::string> notices_of(const io::ImageFile& file) {
    std::vector<std::string> notices = file.notices();
    if (file.pages() > 1)
      notices.push_back(fmt::format("{}: only this page of {} is read", file.name_of(0), file.pages()));
    return notices;
  }

  const std::vector<BatchInput>& inputs_;
  const BatchOptions& options_;
  /// Kept, since a pipe can be opened only once.
  io::ImageFile first_;
};

// The first input stands for all. Any other kind among the rest is still decoded by the host, and uploaded.
bool suits_the_device(const Inputs& inputs, const BatchOptions& options, std::size_t bytes,
                      const Context& context) {
  return !options.shrink && files::decodes_jpeg(context) &&
         bytes <= context.runtime()->choice().device.max_buffer_bytes / 2 && inputs.first().coded_jpeg();
}

runtime::BufferPtr make_on_device(const Inputs& inputs, const PictureMaker& maker, const Context& context) {
  // The host holds so many files at a time, and the device so many bytes of decoded pictures.
  constexpr std::size_t most_files = 256;
  constexpr std::size_t most_decoded_bytes = std::size_t{256} << 20;
  runtime::BufferPtr batch = context.runtime()->allocate(inputs.size() * maker.bytes());
  for (std::size_t start = 0; start < inputs.size(); start += most_files) {
    std::vector<std::optional<files::PreparedPage>> pages(std::min(most_files, inputs.size() - start));
    std::vector<std::string> names(pages.size());
    const auto finish = [&](std::size_t number) {
      if (!pages[number]) return;
      maker.make(std::move(*pages[number]).to_device(context), names[number], batch,
                 (start + number) * maker.bytes());
      pages[number].reset();
    };
    inputs.for_each(start, pages.size(), [&](std::size_t index, const io::ImageFile& file) {
      names[index - start] = file.name_of(0);
      if (!pages[index - start].emplace(file, 0, 0).is_coded()) finish(index - start);
    });
    for (std::size_t first = 0, end = 0; first < pages.size();) {
      std::vector<files::PreparedPage*> together;
      for (std::size_t bytes = 0; end < pages.size() && bytes < most_decoded_bytes; ++end) {
        if (pages[end]) bytes += together.emplace_back(&*pages[end])->bytes();
      }
      files::PreparedPage::decode_together(together, context);
      while (first < end) finish(first++);
    }
  }
  return batch;
}

}  // namespace
}  // namespace tensors

Tensor load_batch(const std::vector<BatchInput>& inputs, const BatchOptions& options,
                  const Context& context) {
  if (inputs.empty()) throw ArgumentError("load_batch: there are no inputs");
  const tensors::PictureMaker maker(options, tensors::context_for_pictures(context));
  const tensors::Inputs opened(inputs, options);
  const std::vector<std::int64_t> shape{std::ssize(inputs), options.channels, options.height, options.width};
  const std::size_t bytes = inputs.size() * maker.bytes();
  const std::shared_ptr<runtime::Card> card = runtime::card_of(*context.runtime()).card;
  // A tensor on the card is made last, since that waits for CUDA, which may have been training all the while.
  if (tensors::suits_the_device(opened, options, bytes, context)) {
    const runtime::BufferPtr made = tensors::make_on_device(opened, {options, context}, context);
    const Tensor batch(shape, options.type, card);
    if (card) {
      card->pack(*made, {.bytes = bytes}, batch.buffer(), 0);
      context.finish();
    } else {
      std::memcpy(batch.data(), runtime::Receiver(context.runtime(), made, 0, bytes).host(), bytes);
    }
    return batch;
  }
  if (!card) {
    const Tensor batch(shape, options.type);
    opened.for_each(0, inputs.size(), [&](std::size_t index, const io::ImageFile& file) {
      maker.make(file, static_cast<std::byte*>(batch.data()) + index * maker.bytes());
    });
    return batch;
  }
  tensors::CardUpload upload(context.runtime(), inputs.size(), maker.bytes());
  opened.for_each(0, inputs.size(), [&](std::size_t index, const io::ImageFile& file) {
    maker.make(file, upload.place_of(index));
    upload.finish_picture(index);
  });
  const Tensor batch(shape, options.type, card);
  upload.gather(*card, batch);
  return batch;
}

}  // namespace pixkiln
