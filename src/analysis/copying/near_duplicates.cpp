// No pair is missed, but three bounds spare nearly all pairs the comparison of their cells:
// - A changed cell moves the content by at most 1, so only levels of similar content are compared.
// - The cells are divided into parts, and each part is hashed to a byte. A changed cell alters at most one.
// - If the parts are divided into k + t bands, two levels that differ in k cells agree in t whole bands, so
//   they share a bucket in one of the hash tables over t bands (Manku, Jain and Das Sarma 2007).

#include "analysis/copying/near_duplicates.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/similarity/scorers.hpp"

namespace levelscope::copying {
namespace {

constexpr std::size_t kSketchBlockSize = 64;
constexpr double kMaxTableCount = 500;
/// What entering a level into a table costs, in comparisons of two sketches.
constexpr double kInsertionCost = 25;

bool differs_in_at_most(const ClassGrid& a, const ClassGrid& b, std::size_t limit) {
  const int width = std::min(a.width, b.width);
  const int height = std::min(a.height, b.height);
  std::size_t count = a.count_cells() + b.count_cells() - 2UZ * width * height;
  for (int x = 0; x < width && count <= limit; ++x)
    count +=
        count_differences(a.get_column(x) + a.height - height, b.get_column(x) + b.height - height, height);
  return count <= limit;
}

/// A cell's part follows from its position relative to the bottom left corner.
void write_sketch(const ClassGrid& grid, std::span<std::uint8_t> sketch) {
  std::vector<std::uint32_t> hashes(sketch.size());
  for (int x = 0; x < grid.width; ++x) {
    std::size_t part = static_cast<std::size_t>((mix_bits(x + 1) >> 32) * hashes.size() >> 32);
    for (const std::uint8_t cell : std::span(grid.get_column(x), grid.height) | std::views::reverse) {
      hashes[part] = (hashes[part] + cell + 1) * 0x9e3779b1;
      if (++part == hashes.size()) part = 0;
    }
  }
  std::ranges::transform(hashes, sketch.begin(), [](std::uint32_t hash) { return hash >> 24; });
}

std::size_t count_differing_parts(const std::uint8_t* a, const std::uint8_t* b, std::size_t size) {
  std::size_t count = 0;
  for (std::size_t first = 0; first < size; first += kSketchBlockSize) {
    std::uint8_t block_count = 0;
    for (std::size_t part = first; part < first + kSketchBlockSize; ++part) block_count += a[part] != b[part];
    count += block_count;
  }
  return count;
}

/// The search among levels of similar content. A member is an index into `members`.
class TierSearch {
 public:
  struct Member {
    std::size_t level = 0;
    const ClassGrid* grid = nullptr;
    std::size_t allowance = 0;
  };

  TierSearch(std::span<const Member> members, std::size_t max_allowance, DisjointSets& sets,
             const Context& context)
      : members_(members),
        max_allowance_(max_allowance),
        sets_(sets),
        // With too few parts, even unrelated levels would differ in no more of them than is allowed.
        part_count_(round_up(std::max(4 * max_allowance, 128UZ), kSketchBlockSize)),
        sketches_(members.size() * part_count_) {
    parallel_for(context, members.size(), [&](std::size_t member) {
      write_sketch(*members[member].grid, std::span(sketches_).subspan(member * part_count_, part_count_));
    });
  }

  void run(const Context& context) {
    const Numbers entropies = estimate_part_entropies();
    const std::size_t matching_count =
        choose_matching_band_count(std::reduce(entropies.begin(), entropies.end()));
    const std::size_t band_count = matching_count == 0 ? 0 : max_allowance_ + matching_count;
    const std::vector<std::vector<std::uint32_t>> band_hashes = hash_bands(entropies, band_count);
    std::vector<char> is_chosen(band_count);
    std::fill_n(is_chosen.begin(), matching_count, 1);
    Progress progress(context, "", members_.size());
    do {
      // Each key is the hash of the chosen bands, then the member.
      std::vector<std::uint64_t> keys(std::from_range, std::views::iota(0UZ, members_.size()));
      for (std::size_t band = 0; band < band_count; ++band) {
        if (is_chosen[band] == 0) continue;
        for (std::size_t member = 0; member < keys.size(); ++member)
          keys[member] += std::uint64_t{band_hashes[band][member]} << 32;
      }
      std::ranges::sort(keys);
      const auto has_same_hash = [](std::uint64_t a, std::uint64_t b) { return a >> 32 == b >> 32; };
      for (const std::span<const std::uint64_t> bucket : keys | std::views::chunk_by(has_same_hash)) {
        if (bucket.size() > 1) search_bucket(bucket, progress);
      }
    } while (std::ranges::prev_permutation(is_chosen).found);
  }

 private:
  [[nodiscard]] const std::uint8_t* get_sketch(std::size_t member) const {
    return &sketches_[member * part_count_];
  }

  /// For each part, -log2 of the probability that two members agree in it.
  [[nodiscard]] Numbers estimate_part_entropies() const {
    const std::size_t pair_count = std::min(members_.size(), 1000UZ);
    Numbers agreements(part_count_, 1);
    Random random(0);
    for (std::size_t pair = 0; pair < pair_count; ++pair) {
      const std::uint8_t* a = get_sketch(random.below(members_.size()));
      const std::uint8_t* b = get_sketch(random.below(members_.size()));
      for (std::size_t part = 0; part < part_count_; ++part) agreements[part] += a[part] == b[part] ? 1 : 0;
    }
    for (double& value : agreements) value = std::log2((pair_count + 1) / value);
    return agreements;
  }

  /// The t above with the least expected cost. With 0, all members share one bucket.
  [[nodiscard]] std::size_t choose_matching_band_count(double entropy) const {
    const auto member_count = static_cast<double>(members_.size());
    std::pair<double, std::size_t> best{member_count / 2, 0};
    double table_count = 1;
    for (std::size_t count = 1; max_allowance_ + count <= part_count_; ++count) {
      const auto band_count = static_cast<double>(max_allowance_ + count);
      table_count *= band_count / count;
      if (table_count > kMaxTableCount) break;
      const double bucket_size = member_count * std::exp2(-entropy * count / band_count);
      best = std::min(best, {table_count * (kInsertionCost + bucket_size / 2), count});
    }
    return best.second;
  }

  /// By band and member. The parts are assigned so that the bands have about equal entropies.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> hash_bands(const Numbers& entropies,
                                                                   std::size_t band_count) const {
    if (band_count == 0) return {};
    std::vector<std::size_t> parts(std::from_range, std::views::iota(0UZ, part_count_));
    std::ranges::stable_sort(parts, std::greater(), [&](std::size_t part) { return entropies[part]; });
    Numbers band_entropies(band_count);
    std::vector<std::size_t> band_of_part(part_count_);
    for (const std::size_t part : parts) {
      band_of_part[part] = std::ranges::min_element(band_entropies) - band_entropies.begin();
      band_entropies[band_of_part[part]] += entropies[part];
    }
    std::vector hashes(band_count, std::vector<std::uint32_t>(members_.size()));
    for (std::size_t member = 0; member < members_.size(); ++member) {
      for (std::size_t part = 0; part < part_count_; ++part)
        hashes[band_of_part[part]][member] += mix_bits(part << 8 | get_sketch(member)[part]);
    }
    return hashes;
  }

  /// Members ascend in allowance, so that of a pair is the earlier member's.
  void search_bucket(std::span<const std::uint64_t> keys, Progress& progress) {
    const auto get_member = [&](std::size_t index) { return static_cast<std::uint32_t>(keys[index]); };
    const auto find_root = [&](std::size_t index) {
      return sets_.find_root(members_[get_member(index)].level);
    };
    // Consecutive members of one set are skipped together, so a large group of duplicates takes linear time.
    std::vector<std::size_t> run_starts(keys.size());
    for (std::size_t index = 1; index < keys.size(); ++index) {
      const Member& own = members_[get_member(index)];
      const std::uint8_t* own_sketch = get_sketch(get_member(index));
      for (std::size_t earlier = index; earlier-- > 0;) {
        const Member& other = members_[get_member(earlier)];
        if (count_differing_parts(own_sketch, get_sketch(get_member(earlier)), part_count_) > other.allowance)
          continue;
        if (find_root(earlier) != find_root(index)) {
          if (!differs_in_at_most(*own.grid, *other.grid, other.allowance)) continue;
          sets_.merge_sets(own.level, other.level);
        }
        earlier = run_starts[earlier];
      }
      run_starts[index] = find_root(index - 1) == find_root(index) ? run_starts[index - 1] : index;
      if (index % 256 == 0) progress.update(0);
    }
  }

  std::span<const Member> members_;
  std::size_t max_allowance_;
  DisjointSets& sets_;
  std::size_t part_count_;
  std::vector<std::uint8_t> sketches_;
};

}  // namespace

void merge_aligned_duplicates(std::span<const SeededLevel> levels, std::span<const std::size_t> contents,
                              double tolerance, DisjointSets& sets, const Context& context) {
  std::vector<TierSearch::Member> members;
  members.reserve(levels.size());
  for (std::size_t level = 0; level < levels.size(); ++level)
    members.push_back({level, &levels[level].grid, get_allowance(contents[level], tolerance)});
  const auto get_content = [&](const TierSearch::Member& member) { return contents[member.level]; };
  std::ranges::stable_sort(members, {}, get_content);
  for (auto first = members.begin(); first != members.end();) {
    // A tier finds the pairs whose member of less content lies before `next`.
    const auto next = std::ranges::upper_bound(members, get_content(*first) * 3 / 2, {}, get_content);
    const auto end =
        std::ranges::upper_bound(members, get_content(next[-1]) + next[-1].allowance, {}, get_content);
    if (end - first > 1) TierSearch({first, end}, next[-1].allowance, sets, context).run(context);
    first = next;
  }
}

}  // namespace levelscope::copying
