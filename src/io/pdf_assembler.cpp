#include "io/pdf_assembler.hpp"

#include "io/codecs.hpp"

namespace pixkiln::io {
namespace {

// The limits are for one input, and a PDF that is joined may have the pages of many. None of them is decoded.
std::shared_ptr<PdfInput> open_without_limits(const std::filesystem::path& path) {
  const PdfModule module = pdf_module(path.string() + ": this is PDF");
  const Input file = MappedFile(path);
  const auto forget = [file] { file.forget_pages(); };
  return blaming(path.string(), [&] {
    return module.open({file.bytes(), forget, [](std::int64_t, std::int64_t) {}, [](std::size_t) {}});
  });
}

}  // namespace

void PdfAssembler::add(const CompressedPage& page) {
  if (!made_pages_) {
    waiting_ = open_waiting_file(file_.name());
    made_pages_ = start_pdf_pages_into([this](std::string_view bytes) {
      if (std::fwrite(bytes.data(), 1, bytes.size(), waiting_.get()) < bytes.size())
        throw_system_error(file_.name(), waiting_action);
    });
  }
  made_pages_->add(page);
}

void PdfAssembler::finish() {
  if (made_pages_) {
    made_pages_->finish();
    if (std::fflush(waiting_.get()) != 0) throw_system_error(file_.name(), waiting_action);
  }
  assembly_.made_pages = waiting_.get();
  // qpdf would take an error in writing for one of the stream that it is copying, and go on.
  std::exception_ptr failure;
  assembly_.write = [&](std::string_view bytes) {
    try {
      if (!failure) file_.write(bytes);
    } catch (const FileError&) {
      failure = std::current_exception();
    }
  };
  const PdfModule module = pdf_module(file_.name() + ": this PDF holds more than images");
  blaming(file_.name(), [&] { module.assemble(assembly_); });
  if (failure) std::rethrow_exception(failure);
}

void join_pdfs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output) {
  OutputFile file(output);
  PdfAssembler assembler(file);
  for (const std::filesystem::path& path : inputs) {
    const std::shared_ptr<PdfInput> pdf = open_without_limits(path);
    for (int page = 0; page < pdf->pages(); ++page)
      assembler.add_entry({PdfEntry::Fate::copied, pdf, path.string(), page});
  }
  assembler.finish();
  file.commit();
}

bool is_own_pdf(const std::filesystem::path& path) {
  constexpr std::size_t head_size = 128;
  const MappedFile file(path);
  const std::string_view head = text_of(file.bytes()).substr(0, head_size);
  // The plain writer has no mark, and starts with its first page.
  return head.find(assembled_pdf_mark) != std::string_view::npos ||
         head.find("\xd3\n3 0 obj\n<< /Type /Page /Parent 2 0 R /MediaBox") != std::string_view::npos;
}

}  // namespace pixkiln::io
