#include "jobs/coded_pages.hpp"

namespace pixkiln::jobs {
namespace {

// Eight A4 pages in colour at 300 dpi. More would save little, and hold more of the device's memory.
constexpr std::size_t most_group_bytes = std::size_t{200} << 20;

}  // namespace

bool PageGroup::try_add(const PreparedPtr& page) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || is_decoded_ || (!pages_.empty() && bytes_ + page->bytes() > most_group_bytes)) return false;
  bytes_ += page->bytes();
  pages_.push_back(page);
  return true;
}

void PageGroup::decode(const Context& context) {
  const std::scoped_lock lock(mutex_);
  std::vector<files::PreparedPage*> pages(pages_.size());
  std::ranges::transform(pages_, pages.begin(), &PreparedPtr::get);
  files::PreparedPage::decode_together(pages, context);
  pages_.clear();
  is_decoded_ = true;
}

Image PageOnItsWay::to_device(const Context& context) const {
  if (group) group->decode(context);
  return std::move(*page).to_device(context);
}

void CodedPages::add(PageOnItsWay& page) {
  if (!page.page->is_coded()) return;
  while (!latest_ || !latest_->try_add(page.page)) latest_ = std::make_shared<PageGroup>();
  page.group = latest_;
}

}  // namespace pixkiln::jobs
