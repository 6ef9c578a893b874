#include "fuzz/parsers.hpp"
#include "levelscope/system/file.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

bool is_accepted(const fuzz::Parser& parser, const std::string& bytes) {
  try {
    parser.parse(bytes);
  } catch (const Error&) {
    return false;
  }
  return true;
}

// Under the sanitizers this also shows that nothing is read past the end.
TEST(FuzzCorpus, SeedsAreReadAndFindingsAndTruncationsAreReadOrRefused) {
  for (const fuzz::Parser& parser : fuzz::kParsers) {
    for (const auto& file :
         std::filesystem::directory_iterator(test::source_path("tests/fuzz/corpus") / parser.name)) {
      SCOPED_TRACE(file.path().string());
      const std::string bytes = read_file(file);
      const bool is_seed = file.path().filename().string().starts_with("seed");
      EXPECT_TRUE(is_accepted(parser, bytes) || !is_seed);
      for (std::size_t size = 0; is_seed && size < bytes.size(); ++size)
        is_accepted(parser, bytes.substr(0, size));
    }
  }
}

}  // namespace
}  // namespace levelscope
