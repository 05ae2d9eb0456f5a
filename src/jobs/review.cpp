#include "jobs/review.hpp"

#include <fmt/format.h>

#include <fstream>

#include "base/syntax.hpp"
#include "base/text.hpp"
#include "pixkiln/error.hpp"

namespace pixkiln::jobs {
namespace {

// The policy lets a browser run and fetch nothing, whatever a file's name may hold.
constexpr std::string_view review_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Review of a scan</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 1.5rem; }
nav a { margin-right: 1.5rem; white-space: nowrap; }
section { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 36rem), 1fr)); }
article { display: grid; gap: .5rem; grid-template-columns: 1fr 1fr; align-content: start; padding: .75rem;
  border: 1px solid #8886; border-radius: 6px; content-visibility: auto; contain-intrinsic-height: auto 30rem; }
.failed, .doubtful { border-color: #d9730d; }
h3, dl { grid-column: 1 / -1; margin: 0; font-size: 1rem; overflow-wrap: anywhere; }
figure { margin: 0; text-align: center; }
img { max-width: 100%; outline: 1px solid #888; }
figcaption, dt { opacity: .7; }
dl { display: grid; grid-template-columns: max-content 1fr; column-gap: 1rem; }
dd { margin: 0; }
.doubt { color: #c25e00; font-weight: bold; }
</style>
<h1>Review of a scan</h1>
)";

}  // namespace

void check_review_name(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (std::error_code absent;
      (extension == ".html" || extension == ".htm") && !std::filesystem::is_other(path, absent))
    return;
  throw ArgumentError(fmt::format("{}: {} takes a plain file whose name ends in .html", path.string(),
                                  spell_option("review")));
}

Review::Review(const std::filesystem::path& path, bool resumed) : file_(path) {
  while (piles_.size() < card_groups.size()) piles_.emplace_back(path);
  if (std::error_code absent; resumed && std::filesystem::exists(path, absent)) take_cards(path, false);
}

void Review::add(const ScannedPage& page, const Previews& previews) {
  add_card(review_card(page, previews));
}

void Review::add_card(std::string_view line) {
  for (std::size_t group = 0; group < card_groups.size(); ++group) {
    if (!line.starts_with(card_start(card_groups.at(group)))) continue;
    piles_[group].cards.write(line);
    ++piles_[group].count;
  }
}

void Review::take_cards(const std::filesystem::path& other, bool with_failures) {
  std::ifstream lines(other);
  const std::string failure = card_start(card_groups.front());
  for (std::string line; std::getline(lines, line);) {
    if (with_failures || !line.starts_with(failure)) add_card(line + '\n');
  }
  if (!lines.eof()) throw_system_error(other.string(), "read");
}

void Review::write_cards(Pile& pile) {
  pile.cards.flush();
  std::FILE* cards = pile.cards.stream();
  if (std::fseek(cards, 0, SEEK_SET) != 0) throw_system_error(file_.name(), "write");
  std::array<char, BUFSIZ> piece{};
  while (std::feof(cards) == 0) {
    const std::size_t size = std::fread(piece.data(), 1, piece.size(), cards);
    if (std::ferror(cards) != 0) throw_system_error(file_.name(), "write");
    file_.write(piece.data(), size);
  }
}

void Review::commit() {
  std::string links;
  for (std::size_t group = 0; group < card_groups.size(); ++group) {
    const auto& [name, heading] = card_groups.at(group);
    if (piles_[group].count > 0)
      links += fmt::format("<a href=\"#{}\">{}: {}</a>\n", name, heading, piles_[group].count);
  }
  file_.write(review_head);
  file_.write(fmt::format("<nav>\n{}</nav>\n", links.empty() ? "No page was scanned.\n" : links));
  for (std::size_t group = 0; group < card_groups.size(); ++group) {
    if (piles_[group].count == 0) continue;
    const auto& [name, heading] = card_groups.at(group);
    file_.write(fmt::format("<h2 id=\"{}\">{}</h2>\n<section>\n", name, heading));
    write_cards(piles_[group]);
    file_.write("</section>\n");
  }
  file_.write("</html>\n");
  file_.commit();
}

}  // namespace pixkiln::jobs
