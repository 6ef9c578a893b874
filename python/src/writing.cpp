#include "levels.hpp"
#include "levelscope/io/draft.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/io/write_levels.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope::python {
namespace {

void call_write(const Corpus& corpus, const std::filesystem::path& output, const Paths& inputs,
                const nb::dict& keywords) {
  Call call(keywords);
  std::optional<std::string> name;
  call.read("format", name);
  WriteOptions options{.format = name ? std::optional(parse_level_format(*name)) : std::nullopt,
                       .inputs = inputs};
  call.read("replace", options.replace);
  call.run([&](const Context& context) { write_corpus(corpus, output, options, context); });
}

void bind_writing(nb::module_& module) {
  nb::class_<AtomicFile>(module, "OutputFile")
      .def(nb::init<std::filesystem::path>())
      .def("finish", [](AtomicFile& file, const nb::bytes& bytes) {
        file.write({bytes.c_str(), bytes.size()});
        file.commit();
      });
  module.def("write_table", [](nb::handle frame, const std::filesystem::path& path) {
    const Table table = from_frame(frame);
    call_without_gil([&] { write_table(table, path); });
  });
  module.def("write_levels", call_write);
  module.def("translate", [](const Corpus& corpus, const GamePtr& game, const nb::dict& keywords) {
    return Call(keywords).run([&](const Context& context) { return translate(corpus, game, context); });
  });
  module.def("draft", [](const nb::list& levels, const std::string& name, const nb::dict& keywords) {
    Call call(keywords);
    ReadOptions options;
    call.read(options);
    std::vector<LevelSource> sources = take_sources(levels);
    return to_str(call.run(
        [&](const Context& context) { return draft_game(std::move(sources), name, options, context); }));
  });
  module.def("refuse_to_replace_input", refuse_to_replace_input);
}

const Submodule kWriting("writing", bind_writing);

}  // namespace
}  // namespace levelscope::python
