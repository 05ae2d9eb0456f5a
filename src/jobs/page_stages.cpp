#include "jobs/page_stages.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "base/resolution.hpp"
#include "runtime/device.hpp"

namespace pixkiln::jobs {
namespace {

// One that a core works on, and one that waits for it.
constexpr std::size_t pages_a_core = 2;
// Of pages that are decoded while the driver starts, or a GPU catches up.
constexpr std::size_t most_bytes_ahead = std::size_t{1} << 30;

template <typename Failure>
void give_up(Page& page, const std::string& message) {
  page.failure = std::make_exception_ptr(Failure(message));
  page.error = message;
}

}  // namespace

template <typename Work>
void PageStages::attempt(Page& page, Work work) const {
  try {
    work();
  } catch (const FileError& error) {
    give_up<FileError>(page, error.what());
  } catch (const ArgumentError& error) {
    page.failure = std::current_exception();
    page.error = fmt::format("{}: {}", name_of(page), error.what());
  } catch (const std::bad_alloc&) {
    give_up<FileError>(page, name_of(page) + ": the image is too large for this machine's memory");
  }
}

template <typename Content, typename Work>
void PageStages::advance(Page& page, Tracker::Stage stage, Work work) {
  if (page.failure) return;
  attempt(page, [&] {
    tracker_.timed(stage, [&] { page.content = work(std::get<Content>(std::exchange(page.content, {}))); });
  });
}

PageStages::PageStages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                       const JobControl& control)
    : documents_(documents), work_(work), context_(context), tracker_(control) {
  for (const Document& document : documents) {
    const files::PageWriter& writer = writers_.emplace_back(document.output, WriteOptions{});
    if (document.inputs.size() > 1) writer.require_pages();
    expected_pages_ += std::ssize(document.inputs);
  }
}

const std::filesystem::path& PageStages::path_of(const Page& page) const {
  return documents_[page.document].inputs[page.input];
}

std::string PageStages::name_of(const Page& page) const {
  return io::page_name(path_of(page).string(), page.number, page.pages_in_file);
}

bool PageStages::has_room(std::size_t cores) const {
  const std::size_t enough = pages_a_core * cores;
  if (started_ - written_ < enough) return true;
  return runs_ahead_ && started_ - decoded_ < enough && held_bytes_ < most_bytes_ahead;
}

PagePtr PageStages::next(std::size_t cores) {
  if (next_.document == documents_.size() || !has_room(cores)) return nullptr;
  auto page = std::make_shared<Page>(Page{next_, started_++});
  if (page->number == 0) open(*page);
  if (open_file_) {
    page->content = *open_file_;
    page->pages_in_file = open_file_->pages();
  }
  if (++next_.number == page->pages_in_file) {
    open_file_.reset();
    page->ends_document = page->input + 1 == documents_[page->document].inputs.size();
    next_ = page->ends_document ? PagePlace{page->document + 1} : PagePlace{page->document, page->input + 1};
  }
  return page;
}

void PageStages::open(Page& page) {
  attempt(page, [&] { tracker_.timed(Tracker::decode, [&] { open_file_.emplace(path_of(page)); }); });
  if (!open_file_ || open_file_->pages() == 1) return;
  writers_[page.document].require_pages();
  expected_pages_ += open_file_->pages() - 1;
}

void PageStages::decode(Page& page) {
  advance<io::ImageFile>(page, Tracker::decode, [&](const io::ImageFile& file) {
    if (page.number == 0) page.notices = file.notices();
    file.check_conversion_in_place(page.number, documents_[page.document].output);
    HostImage pixels = file.decode(page.number);
    page.decoded_bytes = pixels.stride() * pixels.shape().height;
    held_bytes_ += page.decoded_bytes;
    return pixels;
  });
  ++decoded_;
}

void PageStages::await_driver(Page& page) {
  if (page.failure) return;
  attempt(page, [&] { tracker_.await_driver(context_); });
  if (page.failure) return;
  const runtime::Device& device = *context_.runtime();
  // A device that is these same cores gains nothing from a lead.
  runs_ahead_ = device.choice().device.type != DeviceType::cpu;
  works_natively_ = device.is_native();
}

void PageStages::process(Page& page) {
  const bool batch = work_.on_bad_file == OnBadFile::skip_document;
  try {
    advance<HostImage>(page, Tracker::device, [&](HostImage pixels) {
      return batch ? make_in_batch(page, std::move(pixels)) : make(page, std::move(pixels));
    });
  } catch (const DeviceError& error) {
    if (batch) check_device();
    give_up<DeviceError>(page, fmt::format("{}: {}", name_of(page), error.what()));
  }
}

files::DownloadedPage PageStages::make(Page& page, HostImage pixels) const {
  const std::optional<Resolution> stated = pixels.metadata.resolution;
  const bool implausible = stated && !is_plausible(*stated, pixels.shape());
  const CleanPage made = work_.process(upload(std::move(pixels), context_));
  page.facts = made.facts;
  const files::PageWriter& writer = writers_[page.document];
  files::DownloadedPage result = writer.fetch(made.image);
  const bool replaced = work_.sets_resolution || made.facts.resolution_assumed;
  if (implausible && !replaced && writer.format().capacity.true_size) {
    result.metadata.resolution.reset();
    page.notices.push_back(fmt::format("{}: {:g} dpi is not plausible, so its pages are sized for {} dpi",
                                       path_of(page).string(), stated->x, io::default_page_dpi));
  }
  return result;
}

// A page may have failed only because another had taken the device's memory.
files::DownloadedPage PageStages::make_in_batch(Page& page, HostImage pixels) {
  try {
    const std::shared_lock with_others(device_use_);
    return make(page, std::move(pixels));
  } catch (const DeviceError&) {
    const std::unique_lock alone(device_use_);
    return make(page, io::ImageFile(path_of(page)).decode(page.number));
  }
}

// A device that cannot even do a small blank page is broken, and its error ends the batch.
void PageStages::check_device() const {
  constexpr int side = 64;
  HostImage blank(Shape{side, side});
  std::memset(blank.row(0), 0xff, blank.stride() * side);
  const std::unique_lock alone(device_use_);
  std::ignore = download(work_.process(upload(std::move(blank), context_)).image);
}

void PageStages::compress(Page& page) {
  advance<files::DownloadedPage>(page, Tracker::encode, [&](files::DownloadedPage result) {
    return writers_[page.document].compress(std::move(result));
  });
}

// Only now can it show that two names are one file, as `A.tif` and `a.tif` are on a memory card.
void PageStages::check_not_written(Page& page) const {
  const std::filesystem::path& output = documents_[page.document].output;
  if (outputs_written_.empty() || !outputs_written_.contains(FileIdentity(output))) return;
  give_up<FileError>(page,
                     fmt::format("{}: {} is another name for the result of an earlier input; rename one",
                                 path_of(page).string(), output.string()));
}

void PageStages::write(Page& page) {
  const auto content = std::exchange(page.content, {});
  held_bytes_ -= page.decoded_bytes;
  ++written_;
  if (failed_document_ == page.document) return;
  const Document& document = documents_[page.document];
  files::PageWriter& writer = writers_[page.document];
  if (!page.failure && page.number == 0) check_not_written(page);
  if (work_.done) work_.done({path_of(page), page.number + 1, page.facts, page.error});
  if (page.failure) {
    if (work_.on_bad_file == OnBadFile::stop) std::rethrow_exception(page.failure);
    failed_document_ = page.document;
    writer.discard();
    return tracker_.add_failure(page.error);
  }
  // The pages of one file mostly have the same to say.
  for (const std::string& notice : page.notices) {
    if (std::exchange(last_notice_, notice) != notice) tracker_.notice(notice);
  }
  tracker_.timed(Tracker::encode, [&] {
    writer.add(std::get<files::ReadyPage>(content), page.pages_in_file * document.inputs.size());
    if (!page.ends_document) return;
    writer.commit();
    outputs_written_.emplace(document.output);
  });
  tracker_.count_item(expected_pages_);
}

}  // namespace pixkiln::jobs
