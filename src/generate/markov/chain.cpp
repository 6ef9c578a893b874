#include "generate/markov/chain.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <string_view>
#include <unordered_map>

namespace levelscope {

TokenChain::TokenChain(const std::vector<Sequence>& sequences, int order) : steps_(1) {
  std::unordered_map<std::string_view, std::uint32_t> states{{"", kStart}};
  for (const Sequence& sequence : sequences) {
    std::uint32_t state = kStart;
    for (std::size_t end = 1; end <= sequence.size(); ++end) {
      const auto history =
          std::as_bytes(std::span(sequence).first(end).last(std::min<std::size_t>(order, end)));
      const auto [entry, is_new] =
          states.try_emplace({reinterpret_cast<const char*>(history.data()), history.size()}, steps_.size());
      if (is_new) steps_.emplace_back();
      steps_[state].push_back({sequence[end - 1], entry->second});
      state = entry->second;
    }
  }
  find_reach();
  for (std::vector<Step>& steps : steps_) {
    std::ranges::stable_sort(steps, std::greater(), [&](const Step& step) { return reach_[step.state]; });
  }
}

// Settles states from the dead ends backwards. Those that never settle lead to a cycle, and go on for ever.
void TokenChain::find_reach() {
  reach_.assign(steps_.size(), std::numeric_limits<std::size_t>::max());
  std::vector<std::vector<std::uint32_t>> sources(steps_.size());
  std::vector<std::size_t> unsettled(steps_.size());
  std::vector<std::uint32_t> ready;
  for (std::uint32_t state = 0; state < steps_.size(); ++state) {
    for (const Step& step : steps_[state]) sources[step.state].push_back(state);
    unsettled[state] = steps_[state].size();
    if (steps_[state].empty()) ready.push_back(state);
  }
  while (!ready.empty()) {
    const std::uint32_t state = ready.back();
    ready.pop_back();
    reach_[state] = 0;
    for (const Step& step : steps_[state]) reach_[state] = std::max(reach_[state], reach_[step.state] + 1);
    for (const std::uint32_t source : sources[state]) {
      if (--unsettled[source] == 0) ready.push_back(source);
    }
  }
}

void TokenChain::walk(std::span<std::uint32_t> tokens, Random& random) const {
  std::uint32_t state = kStart;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::vector<Step>& steps = steps_[steps_[state].empty() ? kStart : state];
    const auto lasts = [&](const Step& step) { return reach_[step.state] >= tokens.size() - 1 - i; };
    std::size_t choices = steps.size();
    if (!lasts(steps.back()) && lasts(steps.front())) {
      choices = std::ranges::partition_point(steps, lasts) - steps.begin();
    }
    const Step& step = steps[random.below(choices)];
    tokens[i] = step.token;
    state = step.state;
  }
}

}  // namespace levelscope
