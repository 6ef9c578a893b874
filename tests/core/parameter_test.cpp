#include "levelscope/core/parameter.hpp"

#include "levelscope/core/varint.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(Parameters, AreParsedAndValidatedByName) {
  enum class Axis { rows, columns } axis = Axis::rows;
  std::optional<int> bin_count;
  const Parameters parameters{{"bin_count", "", &bin_count, "", 1, 9},
                              {"axis", "", make_choice_field(axis, {"rows", "columns"})}};
  set_parameter(parameters, "test", "Bin-Count", "4");
  set_parameter(parameters, "test", "axis", "COLUMNS");
  EXPECT_EQ(bin_count, 4);
  EXPECT_EQ(axis, Axis::columns);
  EXPECT_ERROR(set_parameter(parameters[0], "2.5"), "`bin_count=` must be a whole number, got '2.5'");
  EXPECT_ERROR(set_parameter(parameters[1], "layers"), "rows");
  bin_count = 10;
  EXPECT_ERROR(validate_parameters(parameters), "`bin_count=` must be from 1 to 9, got 10");
}

TEST(Parameters, AreRespelledWithoutTouchingOtherText) {
  EXPECT_EQ(spell_parameters_as_keywords("`a_b=` in `c=1` or `=` of x=`"), "`a_b` in `c=1` or `=` of x=`");
}

TEST(Preconditions, ThrowALogicErrorThatNamesTheExpectation) {
  EXPECT_THAT([] { assert_precondition(false, "rows exist"); },
              ::testing::ThrowsMessage<std::logic_error>(::testing::HasSubstr("rows exist")));
}

TEST(Varint, RoundTripsTheExtremes) {
  for (const std::int64_t value : {INT64_MIN, -65L, -64L, 0L, 63L, 64L, INT64_MAX}) {
    std::string bytes;
    append_varint(bytes, value);
    std::string_view unread = bytes;
    EXPECT_EQ(take_varint(unread), value);
    EXPECT_TRUE(unread.empty());
  }
}

}  // namespace
}  // namespace levelscope
