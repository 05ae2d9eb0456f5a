#include "base/limits.hpp"
#include "base/sample_types.hpp"
#include "base/syntax.hpp"
#include "keywords.hpp"

namespace pixkiln::python {
namespace {

// Whatever the type, the message is whole; a file's name in it need not be UTF-8.
void raise_as(const char* type, const Error& error) {
  const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
  PyErr_SetObject(nb::module_::import_("pixkiln._errors").attr(type).ptr(), message.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ArgumentError& error) {
    raise_as("ArgumentError", error);
  } catch (const FileError& error) {
    raise_as("FileError", error);
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error);
  }
}

nb::object to_python(const DeviceInfo& device) {
  return nb::make_tuple(device.index, device.name, name(device.type), device.platform, device.driver,
                        device.memory_bytes, device.compute_units, device.doubles);
}

void bind_devices(nb::module_& module) {
  module.def("devices", [] {
    const std::vector<PlatformInfo> platforms = [] {
      const nb::gil_scoped_release unlocked;
      return list_platforms();
    }();
    nb::list found;
    for (const PlatformInfo& platform : platforms) {
      for (const DeviceInfo& device : platform.devices) {
        if (device.usable) found.append(to_python(device));
      }
    }
    return found;
  });
  nb::class_<Context>(module, "Context")
      .def("device", [](const Context& context) { return to_python(context.device()); })
      .def("fallback", &Context::fallback)
      .def("finish", &Context::finish, Unlocked())
      .def("release_memory", &Context::release_memory, Unlocked());
  module.def(
      "open_context",
      [](const std::string& request) {
        // Leaked, as the standard context is: the interpreter may outlast the driver.
        return *new Context(ContextOptions{.device = request});
      },
      Unlocked());
}

void bind_sample_types(nb::module_& module) {
  module.def("sample_types", [] {
    nb::dict codes;
    for (const SampleType& known : sample_types)
      codes[std::string(known.name).c_str()] = static_cast<char>(known.kind) + std::to_string(known.bytes);
    return codes;
  });
}

void bind_limits(nb::module_& module) {
  module.def("limits", [] {
    const auto [pixels, pages, canvas] = limits();
    return nb::make_tuple(pixels, pages, canvas);
  });
  module.def("set_limits",
             [](const nb::dict& keywords) { set_limits(options_from(limit_options(), keywords, limits())); });
}

}  // namespace

Sample parse_sample(std::string_view text) {
  std::array<std::string_view, sample_types.size()> names;
  std::ranges::transform(sample_types, names.begin(), &SampleType::name);
  return static_cast<Sample>(find_name("sample type", text, names));
}

}  // namespace pixkiln::python

NB_MODULE(_core, module) {
  namespace python = pixkiln::python;
  // Images that a notebook or a worker holds until exit are no leak.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(python::translate_error);
  module.attr("version") = PIXKILN_VERSION;
  pixkiln::set_callers_syntax(pixkiln::Syntax::python);
  module.def("name_flags_in_messages", [](bool flags) {
    pixkiln::set_callers_syntax(flags ? pixkiln::Syntax::command_line : pixkiln::Syntax::python);
  });
  module.def("messages_name_flags",
             [] { return pixkiln::callers_syntax() == pixkiln::Syntax::command_line; });
  python::bind_devices(module);
  python::bind_sample_types(module);
  python::bind_limits(module);
  python::bind_images(module);
  python::bind_files(module);
  python::bind_tensors(module);
  python::bind_operations(module);
  python::bind_kernels(module);
  python::bind_jobs(module);
}
