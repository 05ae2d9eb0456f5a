#include "jobs/page_stages.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "base/resolution.hpp"
#include "base/syntax.hpp"
#include "io/pdf_decoder.hpp"
#include "jobs/pdf_pages.hpp"
#include "pixkiln/point.hpp"
#include "runtime/device.hpp"

namespace pixkiln::jobs {
namespace {

// One that a core works on, and one that waits for it.
constexpr std::size_t pages_a_core = 2;
// Of pages that are decoded while the driver starts, or a GPU catches up.
constexpr std::size_t most_bytes_ahead = std::size_t{1} << 30;

using Fate = io::PdfEntry::Fate;

template <typename Failure>
void give_up(Page& page, const std::string& message) {
  page.failure = std::make_exception_ptr(Failure(message));
  page.error = message;
}

// Where a page keeps its colour, its ink alone reads better: it has no pictures, and light letters are dark.
Image for_reading(const page::RenderedPage& made) {
  const Image& image = made.parts ? made.parts->ink : made.page.image;
  return image.type() == Sample::bit || image.channels() == 1 ? image : grey(image);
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
  if (page.failure || !std::holds_alternative<Content>(page.content)) return;
  attempt(page,
          [&] { tracker_.timed(stage, [&] { work(std::get<Content>(std::exchange(page.content, {}))); }); });
}

PageStages::PageStages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                       const JobControl& control)
    : documents_(documents), work_(work), context_(context), tracker_(control) {
  for (const Document& document : documents) {
    const files::PageWriter& writer = writers_.emplace_back(document.output, work.file);
    if (document.inputs.size() > 1) writer.require_pages();
    assembles_.push_back(writer.format().capacity.text &&
                         (work.ocr || std::ranges::any_of(document.inputs, io::is_pdf)));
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
  const auto open_file = [&] {
    open_file_ =
        work_.reads_pipes ? io::ImageFile::of_file_or_pipe(path_of(page)) : io::ImageFile(path_of(page));
  };
  attempt(page, [&] { tracker_.timed(Tracker::decode, open_file); });
  if (!open_file_ || open_file_->pages() == 1) return;
  writers_[page.document].require_pages();
  expected_pages_ += open_file_->pages() - 1;
}

bool PageStages::is_pdf_to_pdf(const Page& page) const {
  return page.pdf && assembles_[page.document];
}

HostImage PageStages::pixels_of(const Page& page, const io::ImageFile& file) const {
  return is_pdf_to_pdf(page) ? io::decode_without_annotations(file, page.number) : file.decode(page.number);
}

void PageStages::copy_or_drop(Page& page) const {
  PageResult& result = page.results.emplace_back(PageResult{Fate::copied});
  if (!work_.drops_blank || page.pdf_facts.content != io::PdfContent::empty || page.pdf_facts.has_annotations)
    return;
  result.fate = Fate::dropped;
  result.facts.blank = true;
  result.facts.drop_blank = Finding::done;
}

void PageStages::decode(Page& page) {
  advance<io::ImageFile>(page, Tracker::decode, [&](const io::ImageFile& file) {
    if (page.number == 0) page.notices = file.notices();
    file.check_conversion_in_place(page.number, documents_[page.document].output);
    page.pdf = io::pdf_of(file);
    if (page.pdf) page.pdf_facts = io::blaming(name_of(page), [&] { return page.pdf->facts(page.number); });
    if (page.pdf && page.pdf->is_signed() &&
        FileIdentity(path_of(page)) == FileIdentity(documents_[page.document].output))
      refuse_loss_in_place(path_of(page).string() + ": its digital signature would no longer hold");
    if (is_pdf_to_pdf(page) && page.pdf_facts.content != io::PdfContent::scan) return copy_or_drop(page);
    const auto prepared = may_decode_on_device_ && !page.pdf
                              ? std::make_shared<files::PreparedPage>(file, page.number)
                              : std::make_shared<files::PreparedPage>(pixels_of(page, file));
    page.content = PageOnItsWay{prepared};
    page.decoded_bytes = prepared->bytes();
    held_bytes_ += page.decoded_bytes;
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
  may_decode_on_device_ = files::decodes_jpeg(context_);
  if (auto* content = std::get_if<PageOnItsWay>(&page.content); content != nullptr && may_decode_on_device_)
    coded_pages_.add(*content);
}

void PageStages::process(Page& page) {
  const bool batch = work_.on_bad_file == OnBadFile::skip_document;
  try {
    advance<PageOnItsWay>(page, Tracker::device, [&](const PageOnItsWay& content) {
      batch ? make_in_batch(page, content) : make(page, content.to_device(context_));
    });
  } catch (const DeviceError& error) {
    if (batch) check_device();
    give_up<DeviceError>(page, fmt::format("{}: {}", name_of(page), error.what()));
  }
}

void PageStages::make(Page& page, const Image& before) const {
  const Shape input = before.shape();
  const std::optional<Resolution> stated = before.metadata().resolution;
  page.input_sides = std::minmax(input.width, input.height);
  std::vector<PageResult> results;
  for (const page::RenderedPage& made : work_.process(before)) {
    results.push_back(fetch(page, made, input, stated));
    if (work_.review) results.back().previews = previews_of(before, made.page.image);
  }
  page.results = std::move(results);
}

PageResult PageStages::fetch(Page& page, const page::RenderedPage& made, const Shape& input,
                             const std::optional<Resolution>& stated) const {
  PageResult result{made.dropped ? Fate::dropped : Fate::made, made.page.facts, made.moved};
  if (made.dropped) {
    // Its notes and fields are not in the pixels that were found blank.
    if (!is_pdf_to_pdf(page) || !page.pdf_facts.has_annotations) return result;
    result.fate = Fate::made;
    result.facts.blank = false;
    result.facts.drop_blank = Finding::not_needed;
  }
  const files::PageWriter& writer = writers_[page.document];
  files::DownloadedPage fetched = writer.fetch(made);
  std::optional<Resolution>& resolution = fetched.metadata.resolution;
  const bool assumed = result.facts.resolution_assumed;
  if (is_pdf_to_pdf(page)) {
    // Its size is no guess, however odd, unless the sheet turned out to be only a part of it.
    if (assumed && result.facts.crop != Finding::done)
      resolution = result.facts.turned % 180 == 0 ? *stated : Resolution{stated->y, stated->x};
    result.moved |= work_.sets_resolution && resolution != stated;
  } else if (stated && !is_plausible(*stated, input) && !work_.sets_resolution && !assumed &&
             writer.format().capacity.true_size) {
    resolution.reset();
    page.notices.push_back(fmt::format("{}: {:g} dpi is not plausible, so its pages are sized for {} dpi",
                                       path_of(page).string(), stated->x, io::default_page_dpi));
  }
  result.pixels = std::move(fetched);
  if (work_.ocr && !keeps_text_layer(page, result))
    std::ignore = result.to_read.emplace(for_reading(made)).pixels();
  return result;
}

// A page may have failed only because another had taken the device's memory.
void PageStages::make_in_batch(Page& page, const PageOnItsWay& content) {
  try {
    const std::shared_lock with_others(device_use_);
    make(page, content.to_device(context_));
  } catch (const DeviceError&) {
    const std::unique_lock alone(device_use_);
    make(page, upload(pixels_of(page, io::ImageFile(path_of(page))), context_));
  }
}

// A device that cannot even do a small blank page is broken, and its error ends the batch.
void PageStages::check_device() const {
  constexpr int side = 64;
  HostImage blank(Shape{side, side});
  std::memset(blank.row(0), 0xff, blank.stride() * side);
  const std::unique_lock alone(device_use_);
  std::ignore = download(work_.process(upload(std::move(blank), context_))[0].page.image);
}

void PageStages::compress(Page& page) {
  for (PageResult& result : page.results) {
    if (page.failure || result.fate != Fate::made) continue;
    const auto encode = [&] {
      result.pixels =
          writers_[page.document].compress(std::get<files::DownloadedPage>(std::exchange(result.pixels, {})));
      if (!result.to_read) return;
      const auto dpi = static_cast<int>(
          std::lround(result.facts.resolution.value_or(Resolution{0, io::default_page_dpi}).y));
      result.text = io::blaming(name_of(page), [&] {
        return work_.ocr->read(result.to_read->pixels(), dpi, [&] { return tracker_.is_cancelled(); });
      });
      result.to_read.reset();
    };
    attempt(page, [&] { tracker_.timed(Tracker::encode, encode); });
  }
}

void PageStages::check_room_for_spread(const Page& page) const {
  if (writers_[page.document].format().writes_pages() ||
      std::ranges::count(page.results, Fate::made, &PageResult::fate) < 2)
    return;
  throw ArgumentError(fmt::format("{} can hold one page, and {} is a spread of two; write a {}, or give {}",
                                  documents_[page.document].output.string(), name_of(page),
                                  io::extensions_where(&io::Format::writes_pages),
                                  spell({"--no-split", "split=False", "page.split = false"})));
}

// Only now can it show that two names are one file, as `A.tif` and `a.tif` are on a memory card.
void PageStages::check_not_written(Page& page) const {
  const std::filesystem::path& output = documents_[page.document].output;
  if (outputs_written_.empty() || !outputs_written_.contains(FileIdentity(output))) return;
  give_up<FileError>(page,
                     fmt::format("{}: {} is another name for the result of an earlier input; rename one",
                                 path_of(page).string(), output.string()));
}

// Pages of one size come from one scanner, and would look odd at different sizes in one file. The first one's
// estimate holds, since they come here in order.
void PageStages::share_estimate(const Page& page, PageResult& result) {
  // Sheets that were cut out of photos of one size are still at different distances.
  if (result.fate != Fate::made || !result.facts.resolution_assumed || result.facts.crop == Finding::done)
    return;
  result.facts.resolution = estimates_.emplace(page.input_sides, *result.facts.resolution).first->second;
  if (is_pdf_to_pdf(page)) return;
  std::visit([&](auto& ready) { ready.metadata.resolution = result.facts.resolution; },
             std::get<files::ReadyPage>(result.pixels));
}

void PageStages::tell_of(Page& page) {
  for (const PageResult& result : page.results) {
    if (work_.done) work_.done({path_of(page), page.number + 1, result.facts});
    if (work_.review) work_.review->add({path_of(page), page.number + 1, result.facts}, result.previews);
  }
  if (page.pdf) {
    std::ranges::move(pdf_notices(page, path_of(page).string(), is_pdf_to_pdf(page), work_.ocr != nullptr),
                      std::back_inserter(page.notices));
  }
  if (is_pdf_to_pdf(page) && page.number == 0 && ++pdfs_joined_ == 2) {
    page.notices.push_back(
        documents_[page.document].output.string() +
        ": it has the document information, attachments and restrictions of only the first PDF");
  }
  if (page.number == 0) told_.clear();
  for (const std::string& notice : page.notices) {
    if (told_.insert(notice).second) tracker_.notice(notice);
  }
}

void PageStages::add_results(Page& page) {
  files::PageWriter& writer = writers_[page.document];
  const std::size_t expected =
      page.pages_in_file * documents_[page.document].inputs.size() * page.results.size();
  for (PageResult& result : page.results) {
    if (assembles_[page.document]) writer.add_entry(pdf_entry(page, result, path_of(page).string()));
    if (result.fate == Fate::made) writer.add(std::get<files::ReadyPage>(result.pixels), expected);
    if (result.fate != Fate::dropped) ++pages_kept_;
  }
}

void PageStages::end_document(Page& page) {
  files::PageWriter& writer = writers_[page.document];
  const std::filesystem::path& output = documents_[page.document].output;
  if (pages_kept_ == 0) {
    writer.discard();
    const std::string message =
        fmt::format("{}: not written, since every page is blank; {} keeps such pages", output.string(),
                    spell({"--no-drop-blank", "drop_blank=False", "page.drop_blank = false"}));
    return work_.on_bad_file == OnBadFile::stop ? give_up<FileError>(page, message)
                                                : tracker_.notice(message);
  }
  try {
    writer.commit();
    outputs_written_.emplace(output);
  } catch (const FileError& error) {
    // Damage in what is only copied of a PDF shows no sooner. Any other error is the output's, and ends a
    // batch.
    if (!page.pdf || !std::string_view(error.what()).starts_with(path_of(page).string() + ": the PDF")) throw;
    give_up<FileError>(page, error.what());
  }
}

void PageStages::abandon_document(const Page& page) {
  if (work_.done) work_.done({path_of(page), page.number + 1, {}, page.error});
  if (work_.review) work_.review->add({path_of(page), page.number + 1, {}, page.error});
  if (work_.on_bad_file == OnBadFile::stop) std::rethrow_exception(page.failure);
  failed_document_ = page.document;
  writers_[page.document].discard();
  tracker_.add_failure(page.error);
}

void PageStages::write(Page& arrived) {
  // Its pixels are freed on return, though the pipeline still holds the page.
  Page page = std::move(arrived);
  held_bytes_ -= page.decoded_bytes;
  ++written_;
  if (failed_document_ == page.document) return;
  if (page.input == 0 && page.number == 0) {
    estimates_.clear();
    pages_kept_ = 0;
    pdfs_joined_ = 0;
  }
  if (!page.failure && page.number == 0) check_not_written(page);
  if (!page.failure) attempt(page, [&] { check_room_for_spread(page); });
  if (page.failure) return abandon_document(page);
  for (PageResult& result : page.results) share_estimate(page, result);
  tell_of(page);
  tracker_.timed(Tracker::encode, [&] {
    add_results(page);
    if (page.ends_document) end_document(page);
  });
  page.failure ? abandon_document(page) : tracker_.count_item(expected_pages_);
}

}  // namespace pixkiln::jobs
