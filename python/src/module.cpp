#include <map>
#include <ranges>

#include "binding.hpp"
#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/version.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::python {
namespace {

auto& submodules() {
  static std::map<std::string, void (*)(nb::module_&)> by_name;
  return by_name;
}

void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), to_str(spell_parameters_as_keywords(error.what())).ptr());
  }
}

template <typename Options>
std::vector<std::string> list_names_of_parameters() {
  Options options;
  return list_parameters(options) | std::views::transform(&Parameter::name) | std::ranges::to<std::vector>();
}

/// By the name of the TypedDict that declares them.
nb::dict list_parameter_names() {
  nb::dict names;
  names["ReadOptions"] = list_names_of_parameters<ReadOptions>();
  names["AgentOptions"] = list_names_of_parameters<PlayOptions>();
  for (const char* name : {"simulator", "solver"}) names["AgentOptions"].attr("append")(name);
  names["PairOptions"] = list_names_of_parameters<PairOptions>();
  names["CompareOptions"] = list_names_of_parameters<CompareOptions>();
  return names;
}

void bind_module(nb::module_& module) {
  module.def("list_parameter_names", list_parameter_names);
  module.attr("__version__") = to_str(version());
  const nb::handle error = PyErr_NewExceptionWithDoc(
      "levelscope.Error", "Bad input or usage. The message gives the place, the cause and the remedy.",
      PyExc_ValueError, nullptr);
  module.attr("Error") = error;
  nb::register_exception_translator(raise_error, error.ptr());

  for (const auto& [name, bind] : submodules()) {
    nb::module_ submodule = module.def_submodule(name.c_str());
    bind(submodule);
  }
}

}  // namespace

Submodule::Submodule(const char* name, void (*bind)(nb::module_&)) { submodules().emplace(name, bind); }

}  // namespace levelscope::python

NB_MODULE(_core, module) {
  // Notebooks and worker threads keep levels alive past the interpreter's end, which is no leak of ours.
  nanobind::set_leak_warnings(false);
  levelscope::python::bind_module(module);
}
