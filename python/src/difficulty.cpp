#include "levelscope/study/difficulty.hpp"

#include "binding.hpp"
#include "levelscope/metrics/difficulty.hpp"

namespace levelscope::python {
namespace {

nb::tuple call_estimate_difficulty(const Corpus& corpus, const nb::dict& keywords) {
  Call call(keywords);
  PlayOptions options;
  call.read(options);
  const DifficultyTables tables =
      call.run([&](const Context& context) { return estimate_difficulty(corpus, options, context); });
  return nb::make_tuple(to_frame(tables.levels), to_frame(tables.failures), to_frame(tables.jumps));
}

nb::tuple call_study_difficulty(const Corpus& corpus, nb::handle ratings, const nb::dict& keywords) {
  Call call(keywords);
  DifficultyStudyOptions options;
  call.read(list_parameters(options));
  call.read(options.play);
  const Table table = call.table(ratings);
  const DifficultyStudy study =
      call.run([&](const Context& context) { return study_difficulty(corpus, table, options, context); });
  return nb::make_tuple(to_frame(study.scores), to_frame(study.predictions));
}

void bind_difficulty(nb::module_& module) {
  module.def("estimate", call_estimate_difficulty);
  module.def("study", call_study_difficulty);
}

const Submodule kDifficulty("difficulty", bind_difficulty);

}  // namespace
}  // namespace levelscope::python
