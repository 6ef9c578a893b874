#pragma once

#include <span>
#include <string>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"

// The results of an evaluation in words. Each statement that tells sets apart has passed a test, and for
// samples of one generator the probability that any of them appears is below 5%.
namespace levelscope {

struct Statement {
  std::string kind;     ///< Such as "difference"; docs/compare.md lists them.
  std::string subject;  ///< The set or method with which the sentence begins; may be empty.
  std::string text;     ///< The rest of the sentence.
  Texts metrics;        ///< That it is about.
};

/// A group of statements under a headline.
struct Finding {
  std::string kind;      ///< Of the headline.
  std::string evidence;  ///< The section of the page that shows it.
  std::string figure;    ///< Such as "87%". If empty, `claim` is only a heading.
  std::string claim;     ///< Continues the figure: "of the levels can be won".
  std::vector<Statement> details;
};

/// `methods` partition the corpus's sets. The totals leave the reference's levels out, unless there are no
/// others.
std::vector<Finding> list_findings(const Evaluation& evaluation, const std::vector<Method>& methods);

/// `kind, set, metric, text`: a row for each headline, and for each statement and metric of it.
Table make_findings_table(std::span<const Finding> findings);

/// The distinct caveats of the models that solved the sets.
std::vector<std::string> list_caveats(const Evaluation& evaluation);

}  // namespace levelscope
