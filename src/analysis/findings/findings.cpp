#include "levelscope/analysis/findings.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/findings/comparisons.hpp"
#include "analysis/findings/phrases.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

/// Below this share of resamples, the default pair is called a close call.
constexpr double kStablePairShare = 0.5;
/// Comparing each method with all others takes time in the square of their number.
constexpr std::size_t kMaxContrastedMethods = 48;

class FindingWriter {
 public:
  FindingWriter(const Evaluation& evaluation, std::vector<Method> methods)
      : evaluation_(evaluation), comparison_(evaluation.get_comparison()), methods_(std::move(methods)) {
    has_reference_ = !evaluation.reference_rows.empty() &&
                     !std::ranges::all_of(evaluation.sets, &EvaluatedSet::is_reference);
    for (Method& method : methods_) {
      std::erase_if(method.sets,
                    [&](std::size_t set) { return has_reference_ && evaluation.sets[set].is_reference; });
      subjects_.append_range(method.sets);
    }
    std::erase_if(methods_, [](const Method& method) { return method.sets.empty(); });
    level_count_ = sum_counts(&SetComparison::levels);
  }

  [[nodiscard]] std::vector<Finding> list_findings() const {
    std::vector<Finding> findings;
    for (std::optional<Finding> finding :
         {describe_well_formed_share(), describe_verdicts(), describe_diversity(), describe_copying(),
          describe_default_pair(), describe_differences()}) {
      if (finding) findings.push_back(std::move(*finding));
    }
    return findings;
  }

 private:
  template <typename GetCount>
  [[nodiscard]] std::size_t sum_counts(const GetCount& get_count) const {
    std::size_t sum = 0;
    for (const std::size_t set : subjects_) sum += std::invoke(get_count, comparison_.sets[set]);
    return sum;
  }

  /// "3 levels, most often broken_pipes", and that defect. Nothing if the rows have none.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> summarize_defects(const Rows& rows) const {
    std::vector<bool> has_defect(rows.size());
    std::pair<std::size_t, std::string> commonest;
    for (const Metric& metric : evaluation_.metrics) {
      if (metric.suite != "defects" || metric.name == kDefectTotal) continue;
      const Numbers& counts = evaluation_.get_values(metric);
      std::size_t level_count = 0;
      for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!(counts[rows[index]] > 0)) continue;
        has_defect[index] = true;
        ++level_count;
      }
      if (level_count > commonest.first) commonest = {level_count, metric.name};
    }
    if (commonest.first == 0) return std::nullopt;
    return std::pair(
        format_text("{} of {}, most often {}", format_thousands(std::ranges::count(has_defect, true)),
                    format_count(rows.size(), "level"), commonest.second),
        commonest.second);
  }

  [[nodiscard]] std::vector<Statement> describe_defects() const {
    std::vector<Statement> statements;
    Rows rows;
    for (const std::size_t set : subjects_) rows.append_range(evaluation_.sets[set].list_rows());
    if (const auto defects = summarize_defects(rows))
      statements.push_back(
          {"defects", "", format_text("Defects show in {}.", defects->first), {defects->second}});
    for (const EvaluatedSet& set : evaluation_.sets) {
      if (!has_reference_ || !set.is_reference) continue;
      if (const auto defects = summarize_defects(set.list_rows())) {
        statements.push_back({"reference_defects",
                              set.name(),
                              format_text("in the reference has defects in {}.", defects->first),
                              {defects->second}});
      }
    }
    return statements;
  }

  [[nodiscard]] std::optional<Finding> describe_well_formed_share() const {
    const std::size_t malformed_count = sum_counts(&SetComparison::malformed_count);
    if (malformed_count == 0) return std::nullopt;
    Finding finding{"well_formed_share", "results",
                    format_percent(level_count_, level_count_ + malformed_count),
                    "of the samples are well formed"};
    for (const Method& method : methods_) {
      std::vector<const MalformedSample*> samples;
      for (const std::size_t set : method.sets) {
        for (const MalformedSample& sample : evaluation_.sets[set].source->malformed_samples)
          samples.push_back(&sample);
      }
      if (samples.empty()) continue;
      finding.details.push_back(
          {"malformed_samples", method.name,
           format_text("has {}, such as {}: {}.", format_count(samples.size(), "malformed sample"),
                       samples.front()->name, samples.front()->reason)});
    }
    return finding;
  }

  [[nodiscard]] std::optional<Finding> describe_verdicts() const {
    std::map<Verdict, std::size_t> verdict_counts;
    std::size_t sample_count = 0;
    std::size_t malformed_count = 0;
    for (const std::size_t index : subjects_) {
      const EvaluatedSet& set = evaluation_.sets[index];
      if (!evaluation_.is_solved(set)) continue;
      for (const std::optional<Verdict>& verdict : set.get_part(evaluation_.verdicts))
        ++verdict_counts[*verdict];
      sample_count += set.count_samples();
      malformed_count += set.source->malformed_samples.size();
    }
    std::vector<Statement> defects = describe_defects();
    if (sample_count == 0) {
      if (defects.empty()) return std::nullopt;
      return Finding{"defects", "playability", "", "What breaks the game's rules", std::move(defects)};
    }

    std::vector<std::string> counts;
    counts.reserve(verdict_counts.size() + 1);
    for (const auto& [verdict, count] : verdict_counts) {
      counts.push_back(
          format_text("{} {}", format_thousands(count),
                      verdict == Verdict::unwinnable ? "proved unwinnable" : to_string(verdict)));
    }
    if (malformed_count > 0) counts.push_back(format_text("{} malformed", format_thousands(malformed_count)));
    const char* noun = malformed_count > 0 ? "sample" : "level";
    // Undecided levels may be winnable too.
    const char* claim =
        verdict_counts.contains(Verdict::undecided) ? "are known to be winnable" : "can be won";
    Finding finding{"won_share", "playability", format_percent(verdict_counts[Verdict::won], sample_count),
                    format_text("of the {}s {}", noun, claim)};
    finding.details.push_back(
        {"verdicts", "",
         sample_count > 1 && counts.size() == 1
             ? format_text("All {}.", counts.front())
             : format_text("Of {}: {}.", format_count(sample_count, noun), format_word_list(counts))});
    for (const std::string& caveat : list_caveats(evaluation_))
      finding.details.push_back({"caveat", "", caveat});
    finding.details.append_range(describe_lowest_won_share(evaluation_, methods_));
    finding.details.append_range(defects);
    return finding;
  }

  [[nodiscard]] std::optional<Finding> describe_diversity() const {
    const std::size_t exact_count = sum_counts(&SetComparison::duplicates);
    const std::size_t near_count = sum_counts(&SetComparison::near_duplicates);
    const std::size_t distinct_count = sum_counts([](const SetComparison& set) {
      return set.levels == 0 ? 0 : static_cast<std::size_t>(set.effective_level_count.value);
    });
    Finding finding{"effective_level_count", "diversity", format_thousands(distinct_count),
                    format_text("of {} {} distinct", format_count(level_count_, "level"),
                                distinct_count == 1 ? "is" : "are")};
    finding.details.push_back(
        {"duplicates", "",
         distinct_count == level_count_
             ? "None repeats another of its set, even mirrored, shifted or edited."
             : format_text("The rest repeat one of their set: {} exactly, {} nearly, {} with more edits.",
                           format_thousands(exact_count), format_thousands(near_count - exact_count),
                           format_thousands(level_count_ - distinct_count - near_count))});
    finding.details.append_range(describe_variety(evaluation_, methods_));
    return finding;
  }

  [[nodiscard]] std::optional<Finding> describe_copying() const {
    if (!has_reference_ || level_count_ == 0) return std::nullopt;
    const std::size_t copying_count = sum_counts(&SetComparison::copying_levels);
    Finding finding{"copying_share", "copying", format_percent(copying_count, level_count_),
                    "of the levels copy from the reference"};
    if (copying_count > 0) {
      const std::size_t exact_count = sum_counts(&SetComparison::exact_copies);
      finding.details.push_back(
          {"copies", "",
           format_text("{} in all: {} exactly, {} nearly or in a long stretch.",
                       format_count(copying_count, "level"), format_thousands(exact_count),
                       format_thousands(copying_count - exact_count))});
    }
    std::optional<std::size_t> longest;
    const auto get_substring = [&](std::size_t row) { return comparison_.copying[row].substring; };
    for (const std::size_t set : subjects_) {
      const std::optional<std::size_t> row = comparison_.sets[set].longest_copy_row;
      if (row && (!longest || get_substring(*row).length > get_substring(*longest).length)) longest = row;
    }
    if (!longest) {
      if (copying_count == 0)
        finding.details.push_back({"longest_copy", "", "No level shares a stretch with a reference level."});
      return finding;
    }
    const CommonSubstring substring = get_substring(*longest);
    finding.details.push_back(
        {"longest_copy", "",
         format_text(
             "The longest shared stretch is {}{} of {}{}{}, in {}.",
             format_count(substring.length, substring.of_reference_rows ? "row" : "column"),
             substring.span > substring.length ? format_text(" ({} with repeats)", substring.span) : "",
             evaluation_.levels[evaluation_.reference_rows[substring.reference]].full_name(),
             substring.symmetry.empty() ? "" : ", ", substring.symmetry,
             evaluation_.levels[*longest].full_name())});
    return finding;
  }

  [[nodiscard]] std::optional<Finding> describe_default_pair() const {
    const PairRanking& ranking = evaluation_.get_ranking();
    const std::vector<RankedPair>& pairs = ranking.pairs;
    if (pairs.empty()) return std::nullopt;
    const RankedPair& best = pairs[ranking.default_pair];
    Finding finding{"best_pair", "pairs", best.x + " × " + best.y, "is the only pair of metrics that vary"};
    const auto add_detail = [&](std::string text) {
      finding.details.push_back({"pair_ranking", "", std::move(text)});
    };
    if (pairs.size() == 1) return finding;
    const std::string pair_count = format_count(pairs.size(), "metric pair");
    if (pairs.front().mean_rank == pairs.back().mean_rank) {
      finding.claim = format_text("is no better or worse than the rest of {}", pair_count);
      add_detail("More levels would tell them apart.");
      return finding;
    }
    if (ranking.default_pair > 0) {
      finding.claim = format_text("ranks {} of {}", format_ordinal(ranking.default_pair + 1.0), pair_count);
      add_detail(
          "Those above it leave levels out, or have an axis that is a size or the same for most levels.");
    } else {
      finding.claim = format_text(
          "{} of {}", best.mean_rank == pairs[1].mean_rank ? "ties for first" : "ranks first", pair_count);
    }
    std::vector<std::string> ranks;
    for (const auto& [rank, criterion] : {std::pair{best.fi_rank, "spreading good levels out"},
                                          std::pair{best.mc_rank, "saying two different things"},
                                          std::pair{best.amc_rank, "standing in for the other metrics"}}) {
      if (!is_missing(rank)) ranks.push_back(format_text("{} at {}", format_ordinal(rank), criterion));
    }
    if (!ranks.empty()) add_detail(format_text("It comes {}.", format_word_list(ranks)));
    const RankingStability& stability = evaluation_.get_stability();
    add_detail(
        format_text("It is chosen in {} of {} resamples{}.", format_percent(stability.default_pair_share),
                    stability.resample_count,
                    stability.default_pair_share < kStablePairShare ? ", so others are about as good" : ""));
    return finding;
  }

  [[nodiscard]] std::optional<Finding> describe_differences() const {
    std::vector<Method> methods = methods_;
    for (Method& method : methods)
      std::erase_if(method.sets, [&](std::size_t set) { return evaluation_.sets[set].size() == 0; });
    std::erase_if(methods, [](const Method& method) { return method.sets.empty(); });
    Finding finding;
    if (has_reference_) {
      finding = {"difference", "reference", "",
                 format_text("How each {} differs from the reference",
                             methods_.size() < subjects_.size() ? "method" : "set"),
                 describe_nearest_to_reference(evaluation_, methods)};
      finding.details.append_range(describe_shifts_from_reference(evaluation_, methods));
    } else if (methods.size() >= 2 && methods.size() <= kMaxContrastedMethods) {
      finding = {"difference", "metrics", "", "What sets each apart from the others",
                 describe_shifts_from_others(evaluation_, methods)};
    } else {
      return std::nullopt;
    }
    if (const std::optional<LevelSize> size = comparison_.window_size) {
      finding.claim += format_text(", in windows of {} rows and {} columns", size->height, size->width);
    }
    return finding;
  }

  const Evaluation& evaluation_;
  const Comparison& comparison_;
  std::vector<Method> methods_;
  Rows subjects_;  ///< The sets of `methods_`.
  std::size_t level_count_ = 0;
  bool has_reference_ = false;
};

}  // namespace

std::vector<std::string> list_caveats(const Evaluation& evaluation) {
  std::vector<std::string> caveats;
  for (const EvaluatedSet& set : evaluation.sets) {
    if (!evaluation.is_solved(set)) continue;
    const std::string& caveat = evaluation.find_model(*set.source)->get_info().caveat;
    if (!caveat.empty() && !std::ranges::contains(caveats, caveat)) caveats.push_back(caveat);
  }
  return caveats;
}

std::vector<Finding> list_findings(const Evaluation& evaluation, const std::vector<Method>& methods) {
  return FindingWriter(evaluation, methods).list_findings();
}

Table make_findings_table(std::span<const Finding> findings) {
  TableRows rows({{"kind", Texts()}, {"set", Texts()}, {"metric", Texts()}, {"text", Texts()}});
  const std::string none;
  for (const Finding& finding : findings) {
    if (!finding.figure.empty()) rows.add(finding.kind, none, none, finding.figure + " " + finding.claim);
    for (const auto& [kind, subject, text, metrics] : finding.details) {
      for (const std::string& metric : metrics.empty() ? Texts{none} : metrics)
        rows.add(kind, subject, metric, subject.empty() ? text : format_text("{} {}", subject, text));
    }
  }
  return std::move(rows).finish();
}

}  // namespace levelscope
