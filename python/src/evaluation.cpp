#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <map>
#include <unordered_map>

#include "binding.hpp"
#include "levelscope/analysis/check.hpp"
#include "levelscope/analysis/evaluator.hpp"
#include "levelscope/analysis/sample_records.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/defects.hpp"
#include "levelscope/report/documents.hpp"
#include "levelscope/report/report.hpp"
#include "levelscope/sweep/sweep.hpp"

namespace levelscope::python {
namespace {

nb::object call_defects(const Corpus& corpus, const nb::dict& keywords) {
  return to_frame(
      Call(keywords).run([&](const Context& context) { return make_defects_table(corpus, context); }));
}

/// A metric of the caller's: name, meaning, unit, direction, and its values for the corpus and then the
/// reference.
using OwnMetric = std::tuple<std::string, std::string, std::string, std::string, Numbers>;

/// An evaluation may copy a level, and rename a set of the reference, so levels are recognised by their
/// content.
std::size_t hash_level(const Level& level, const Game& game) {
  return std::hash<std::string>()(game.name + '\n' + level.name + '\n' + to_text(level));
}

/// Metrics that look up the values that Python has computed, so that no worker thread calls into it.
std::vector<Metric> make_lookup_metrics(const std::vector<OwnMetric>& own, const Corpus& corpus,
                                        const Corpus& reference) {
  if (own.empty()) return {};
  // By the hash of a level: each set that has it, and its row there.
  const auto rows =
      std::make_shared<std::unordered_map<std::size_t, std::map<std::string, std::size_t, std::less<>>>>();
  std::size_t row = 0;
  for (const Corpus* part : {&corpus, &reference}) {
    for (const LevelRef& level : part->levels())
      (*rows)[hash_level(*level.level, level.game())].emplace(level.set->name, row++);
  }
  std::vector<Metric> metrics;
  metrics.reserve(own.size());
  for (const auto& [name, meaning, unit, direction, values] : own) {
    metrics.push_back({.name = name,
                       .meaning = meaning,
                       .unit = unit,
                       .direction = direction,
                       .compute = [rows, values = values](MetricContext& metric_context) {
                         const auto& by_set =
                             rows->at(hash_level(metric_context.level(), metric_context.game()));
                         const auto own_set = by_set.find(metric_context.get_request().set_name);
                         return values.at((own_set == by_set.end() ? by_set.begin() : own_set)->second);
                       }});
  }
  return metrics;
}

void read_own_metrics(Call& call, MeasureOptions& options, const Corpus& corpus, const Corpus& reference) {
  if (const nb::object joined = call.take("join"); !joined.is_none()) options.joined = call.table(joined);
  std::vector<OwnMetric> own;
  call.read("own_metrics", own);
  options.own_metrics = make_lookup_metrics(own, corpus, reference);
}

/// The option `layout` is the paths of both sides, the window and the rooms.
InputLayout read_layout(Call& call, const Corpus& corpus, const Corpus& reference) {
  std::tuple<Paths, Paths, std::string, std::string> layout;
  call.read("layout", layout);
  const auto& [paths, reference_paths, window, rooms] = layout;
  return make_input_layout(corpus, paths, reference, reference_paths, {.rooms = rooms, .window = window});
}

nb::object call_compare(const Corpus& corpus, const Corpus& reference, const nb::dict& keywords) {
  Call call(keywords);
  EvaluationOptions options;
  call.read(options, corpus, reference);
  bool includes_reference = false;
  call.read("include_reference", includes_reference);
  enum class TableKind { sets, shifts, levels } kind = TableKind::sets;
  call.read("table", kind,
            {{"sets", TableKind::sets}, {"shifts", TableKind::shifts}, {"levels", TableKind::levels}});
  return to_frame(call.run([&](const Context& context) {
    const Comparison result = compare(corpus, reference, options, context);
    if (kind == TableKind::levels) return result.make_levels_table(corpus, reference);
    return kind == TableKind::shifts ? result.make_shifts_table() : result.table(includes_reference);
  }));
}

nb::tuple call_check(const Corpus& corpus, const Corpus& reference, const nb::dict& keywords) {
  Call call(keywords);
  CheckOptions options;
  call.read("require", options.require);
  call.read(list_parameters(options));
  call.read(options.evaluation, corpus, reference);
  const CheckResult result =
      call.run([&](const Context& context) { return check(corpus, reference, options, context); });
  return nb::make_tuple(result.passed, to_frame(result.summary), to_frame(result.faults),
                        to_str(format_junit(result)));
}

nb::tuple call_summarize(const Corpus& corpus, const Corpus& reference, const std::filesystem::path& output,
                         const nb::dict& keywords) {
  const std::optional<DocumentFormat> format = find_document_format(output);
  Call call(keywords);
  SummarizeOptions options;
  call.read("metrics", options.metrics);
  call.read(options.evaluation, corpus, reference);
  const MethodSummary summary =
      call.run([&](const Context& context) { return summarize(corpus, reference, options, context); });
  return nb::make_tuple(to_frame(summary.table()), to_frame(summary.make_tests_table()),
                        format ? nb::object(to_str(format_summary(summary, *format))) : nb::none());
}

nb::tuple call_diff(const Corpus& old_levels, const Corpus& new_levels, bool makes_page,
                    const nb::dict& keywords) {
  Call call(keywords);
  EvaluationOptions options{.layout = read_layout(call, new_levels, old_levels)};
  call.read(options.measure.play);
  const auto [table, page] = call.run([&](const Context& context) {
    const Diff result = diff(old_levels, new_levels, options, context);
    return std::pair(result.table(), makes_page ? make_diff_page(result, context) : "");
  });
  return nb::make_tuple(to_frame(table), to_str(page));
}

nb::tuple call_control(const Corpus& corpus, nb::handle source, bool is_aligned, const Texts& targets,
                       const nb::dict& keywords) {
  Call call(keywords);
  ControlOptions options;
  for (const std::string& text : targets) options.targets.push_back(parse_control_target(text));
  call.read(options.measure.play);
  read_own_metrics(call, options.measure, corpus, {});
  const bool has_table = !source.is_none();
  const Table table = has_table ? call.table(source) : Table();
  if (is_aligned && count_samples(corpus) > corpus.size())
    fail("some samples are malformed, so the requests cannot be matched by position; add a column `level`");
  if (is_aligned && table.rows() != corpus.size()) {
    fail("the requests have {}, but there are {}; give a row for each level, or a column `level`",
         format_count(table.rows(), "row"), format_count(corpus.size(), "level"));
  }
  const ControlResult result = call.run([&](const Context& context) {
    return control(corpus,
                   has_table && !is_aligned ? align_table_with_samples(table, corpus, context) : table,
                   options, context);
  });
  return nb::make_tuple(to_frame(result.accuracy), to_frame(result.confusion), to_frame(result.levels));
}

void make_evaluator(Evaluator* evaluator, const Corpus& reference, const nb::dict& keywords) {
  Call call(keywords);
  EvaluationOptions options;
  call.read(options, {}, reference);
  call.run([&](const Context& context) { new (evaluator) Evaluator(reference, options, context); });
}

/// The claim, and a line for each detail.
std::string format_finding(const Finding& finding) {
  std::vector<std::string> lines{std::string(trim(finding.figure + " " + finding.claim))};
  for (const Statement& detail : finding.details)
    lines.emplace_back(trim(join({detail.subject, detail.text}, " ")));
  return join(lines, "\n");
}

nb::tuple call_report(const Corpus& corpus, const Corpus& reference, const nb::dict& keywords) {
  Call call(keywords);
  ReportOptions options;
  call.read(list_parameters(options));
  call.read(options.evaluation, corpus, reference);
  const Report result =
      call.run([&](const Context& context) { return report(corpus, reference, options, context); });
  nb::list findings;
  for (const Finding& finding : result.findings) findings.append(to_str(format_finding(finding)));
  return nb::make_tuple(to_str(result.html), findings, to_frame(result.metrics),
                        to_frame(result.ranking.table()), to_frame(make_findings_table(result.findings)));
}

void bind_evaluation(nb::module_& module) {
  module.def("check", call_check);
  module.def("defects", call_defects);
  module.def("report", call_report);
  module.def("compare", call_compare);
  module.def("summarize", call_summarize);
  module.def("diff", call_diff);
  module.def("control", call_control, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
  module.def("format_document", [](nb::handle frame, const std::filesystem::path& path) -> nb::object {
    const std::optional<DocumentFormat> format = find_document_format(path);
    return format ? nb::object(to_str(format_table(from_frame(frame), *format))) : nb::none();
  });
  nb::class_<Evaluator>(module, "Evaluator")
      .def("__init__", make_evaluator)
      .def("get_axes",
           [](const Evaluator& evaluator) {
             const auto& [x, y, x_axis, y_axis] = evaluator.get_axes();
             return std::vector{std::tuple(x, x_axis.min, x_axis.max), std::tuple(y, y_axis.min, y_axis.max)};
           })
      .def("score_batch", [](Evaluator& evaluator, const Corpus& batch) {
        return call_without_gil([&] { return evaluator.score_batch(batch); });
      });
}

const Submodule kEvaluation("evaluation", bind_evaluation);

}  // namespace

void Call::read(EvaluationOptions& options, const Corpus& corpus, const Corpus& reference) {
  read(options.compare.similarity, corpus, reference);
  read(options.measure.play);
  read("metrics", options.measure.metrics);
  read(list_parameters(options.compare));
  read(list_parameters(options.pairs));
  read_own_metrics(*this, options.measure, corpus, reference);
  options.layout = read_layout(*this, corpus, reference);
}

}  // namespace levelscope::python
