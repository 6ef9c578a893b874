#include "generate/ga/evolution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace levelscope {
namespace {

/// Measures are kept as whole multiples of this, so that their sums are exact in any order.
constexpr double kMeasureUnit = 0x1p-15;

const std::array<double, kMaxStretch + 1>& logarithms() {
  static const auto table = [] {
    std::array<double, kMaxStretch + 1> values{};
    for (int count = 1; count <= kMaxStretch; ++count) values[count] = std::log2(count);
    return values;
  }();
  return table;
}

/// A generation. It keeps the measure of every stretch, so a child is measured only where it was cut or
/// mutated.
class Population {
 public:
  Population(const Trait& trait, int length, int size)
      : trait_(trait),
        length_(length),
        stretches_((length + trait.stretch - 1) / trait.stretch),
        genes_(static_cast<std::size_t>(size) * length),
        measures_(static_cast<std::size_t>(size) * stretches_),
        misses_(size) {}

  [[nodiscard]] double miss(int member) const { return misses_[member]; }
  [[nodiscard]] Genome genome(int member) const { return {genes(member), genes(member) + length_}; }

  void found(int member, Random& random) {
    const double density = trait_.max_density * random.uniform();
    std::uint8_t* gene = genes(member);
    for (int column = 0; column < length_; ++column) {
      const bool is_drawn = random.chance(density);
      if (trait_.measure == Trait::Measure::sparseness) {
        gene[column] = is_drawn ? 1 + random.below(trait_.max_gene) : 0;
      } else {
        gene[column] =
            is_drawn || column % trait_.stretch == 0 ? random.below(trait_.max_gene + 1) : gene[column - 1];
      }
    }
    for (int stretch = 0; stretch < stretches_; ++stretch) measure(member, stretch);
  }

  /// Takes the genes before `cut` from one parent and the rest from the other.
  void inherit(int member, const Population& parents, int head, int tail, int cut) {
    const int stretch = cut / trait_.stretch;
    splice(parents.genes(head), parents.genes(tail), cut, length_, genes(member));
    splice(parents.measures(head), parents.measures(tail), stretch, stretches_, measures(member));
    if (cut % trait_.stretch != 0) measure(member, stretch);
  }

  void mutate(int member, Random& random) {
    const int column = random.below(length_);
    genes(member)[column] = random.below(trait_.max_gene + 1);
    measure(member, column / trait_.stretch);
  }

  void judge(int member) {
    const std::uint32_t sum = std::accumulate(measures(member), measures(member) + stretches_, 0U);
    misses_[member] = std::abs(sum * kMeasureUnit * trait_.stretch - trait_.target * length_);
  }

  /// The best `count` members, best first.
  [[nodiscard]] std::vector<int> fittest(int count) const {
    std::vector<int> members(misses_.size());
    std::iota(members.begin(), members.end(), 0);
    std::ranges::partial_sort(members, members.begin() + count, {},
                              [&](int member) { return std::pair(misses_[member], member); });
    members.resize(count);
    return members;
  }

 private:
  template <typename Value>
  static void splice(const Value* head, const Value* tail, int cut, int length, Value* result) {
    std::copy(tail + cut, tail + length, std::copy_n(head, cut, result));
  }

  [[nodiscard]] std::uint8_t* genes(std::size_t member) { return &genes_[member * length_]; }
  [[nodiscard]] const std::uint8_t* genes(std::size_t member) const { return &genes_[member * length_]; }
  [[nodiscard]] std::uint16_t* measures(std::size_t member) { return &measures_[member * stretches_]; }
  [[nodiscard]] const std::uint16_t* measures(std::size_t member) const {
    return &measures_[member * stretches_];
  }

  void measure(int member, int stretch) {
    const int first = stretch * trait_.stretch;
    const std::span<const std::uint8_t> part(genes(member) + first,
                                             std::min(trait_.stretch, length_ - first));
    const double value = trait_.measure == Trait::Measure::entropy
                             ? compute_stretch_entropy(part, trait_.max_gene)
                             : compute_stretch_sparseness(part);
    const double weight = static_cast<double>(part.size()) / trait_.stretch;  // The last may be shorter.
    measures(member)[stretch] = static_cast<std::uint16_t>(weight * value / kMeasureUnit);
  }

  Trait trait_;
  int length_;
  int stretches_;
  std::vector<std::uint8_t> genes_;
  std::vector<std::uint16_t> measures_;
  std::vector<double> misses_;
};

int find_tournament_winner(const Population& population, const GaOptions& options, Random& random) {
  int winner = random.below(options.population);
  for (int round = 1; round < options.tournament; ++round) {
    const int rival = random.below(options.population);
    winner = population.miss(rival) < population.miss(winner) ? rival : winner;
  }
  return winner;
}

void breed(const Population& parents, Population& children, int length, const GaOptions& options,
           Random& random) {
  int child = 0;
  for (const int member : parents.fittest(options.elite)) {
    children.inherit(child, parents, member, member, 0);
    children.judge(child++);
  }
  while (child < options.population) {
    int head = find_tournament_winner(parents, options, random);
    int tail = find_tournament_winner(parents, options, random);
    const int cut = random.chance(options.crossover) ? random.below(length) : 0;
    for (const int end = std::min(child + 2, options.population); child < end;
         ++child, std::swap(head, tail)) {
      children.inherit(child, parents, head, tail, cut);
      if (random.chance(options.mutation)) children.mutate(child, random);
      children.judge(child);
    }
  }
}

}  // namespace

double compute_stretch_entropy(std::span<const std::uint8_t> genes, int max_gene) {
  const std::size_t most_values = std::min<std::size_t>(genes.size(), max_gene + 1);
  if (most_values < 2) return 0;
  const auto& logarithm = logarithms();
  std::array<std::uint16_t, kMaxGene + 1> counts{};
  for (const std::uint8_t gene : genes) ++counts[gene];
  double bits = 0;
  for (int value = 0; value <= max_gene; ++value) {
    bits += counts[value] * (logarithm[genes.size()] - logarithm[counts[value]]);
  }
  return bits / (static_cast<double>(genes.size()) * logarithm[most_values]);
}

double compute_stretch_sparseness(std::span<const std::uint8_t> genes) {
  int items = 0;
  int to_items = 0;  // The distances from this column to all items before it.
  int distances = 0;
  for (const std::uint8_t gene : genes) {
    const int is_item = static_cast<int>(gene != 0);
    distances += is_item * to_items;
    items += is_item;
    to_items += items;
  }
  const int most = items * (items - 1) / 2 * (static_cast<int>(genes.size()) - 1);
  return static_cast<double>(distances) / std::max(most, 1);
}

Genome evolve(const Trait& trait, int length, const GaOptions& options, Random& random) {
  Population parents(trait, length, options.population);
  Population children = parents;
  for (int member = 0; member < options.population; ++member) {
    parents.found(member, random);
    parents.judge(member);
  }
  for (int generation = 0; generation < options.generations; ++generation) {
    breed(parents, children, length, options, random);
    std::swap(parents, children);
  }
  return parents.genome(parents.fittest(1).front());
}

}  // namespace levelscope
