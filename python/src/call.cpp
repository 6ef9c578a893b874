#include <algorithm>

#include "binding.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/io/table_io.hpp"

namespace levelscope::python {

Call::Call(const nb::dict& options) {
  unread_.update(options);
  read("seed", context_.seed);
  read("threads", context_.threads);
  if (context_.threads < 0) fail("threads is {}; give 1 or more, or 0 for every core", context_.threads);
  reporter_ = nb::module_::import_("levelscope._progress").attr("Reporter")(take("quiet"), take("progress"));

  // The library copies a Context without the GIL, so the callbacks hold no reference of their own.
  const nb::handle reporter = reporter_;
  context_.on_log_message = [reporter](std::string_view text) {
    const nb::gil_scoped_acquire acquire;
    reporter.attr("note")(to_str(spell_parameters_as_keywords(text)));
  };
  context_.on_progress = [reporter](std::string_view task, std::size_t done, std::size_t total) {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!task.empty()) reporter.attr("progress")(to_str(task), done, total);
  };
}

nb::object Call::take(const char* name) { return unread_.attr("pop")(name, nb::none()); }

std::optional<std::size_t> Call::read_choice(const char* name, const std::vector<std::string>& words) {
  std::optional<std::string> word;
  read(name, word);
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(words, to_lower_case(*word));
  if (found == words.end()) fail_unknown(name, *word, words);
  return found - words.begin();
}

void Call::fail_type(const char* name, nb::handle value, std::string_view expected) {
  const auto package = nb::module_::import_("levelscope._options");
  throw nb::type_error(
      nb::cast<std::string>(package.attr("wrong_type")(name, value, to_str(expected))).c_str());
}

void Call::read(const Parameters& parameters) {
  for (const Parameter& parameter : parameters) {
    const char* const name = parameter.name.c_str();
    const auto read_field = [&]<typename Field>(const Field& field) {
      if constexpr (std::is_pointer_v<Field>) {
        read(name, *field);
      } else if (field.is_integer) {
        std::optional<std::int64_t> value;
        read(name, value);
        if (value) set_parameter(parameter, std::to_string(*value));
      } else if (const nb::object value = take(name); !value.is_none()) {
        if (!field.choices.empty() && !nb::isinstance<nb::str>(value)) fail_type(name, value, "str");
        set_parameter(parameter, nb::str(value).c_str());
      }
    };
    std::visit(read_field, parameter.field);
  }
  validate_parameters(parameters);
}

void Call::read(PlayOptions& play) {
  read_external_model(*this, play);
  read(list_parameters(play));
}

Table Call::table(nb::handle source) {
  std::filesystem::path path;
  if (!nb::try_cast(source, path)) return from_frame(source);
  const nb::gil_scoped_release release;
  return read_table(path, context_);
}

void Call::require_all_read() const {
  if (unread_.empty()) return;
  const nb::str names(nb::str(", ").attr("join")(unread_));
  throw nb::type_error(format_text("unexpected keyword argument: {}", names.c_str()).c_str());
}

}  // namespace levelscope::python
