#include <bpnn/data/columns.hpp>
#include <bpnn/model/encode_rows.hpp>

#include "made_up.hpp"

namespace {

/// y = 2 * a + 10 * oak + 20 * yew. Training saw `a` from 0 to 10, with a mean of 5.
bpnn::ModelParts linear_parts() {
  const bpnn::Encoder encoder{{{0, 5, 1}, {1}, {2}}, {{0}}};
  const bpnn::Mlp mlp{{{{{2.0, 10.0, 20.0}}, {10.0}, bpnn::Linear{}}}};
  return {3,
          1,
          {{encoder, mlp, {1}}},
          {{{{"a"}, {"wood", {"oak", "yew"}}}, {"y"}}},
          {{.low = 0, .middle = 5, .high = 10}, {.first = 1, .categories = 2}},
          {{{.noise = 1, .worth = {6, 5}, .scores = {0.5, 1, 2}}}}};
}

}  // namespace

TEST_CASE("every row is answered, with a message where something was guessed") {
  const auto table = table_of(
      "WOOD;note;a\nOak;x;2,5\n;;\nyew;x;99\nelm;x;1\noak;x;NA\noak;x;3o\nyew;;0\nyew;;1\n");
  const bpnn::Predictions all = bpnn::predict(bpnn::Model(linear_parts()), table);
  CHECK(printed(all.values) == "15 10 218 2 20 20 20 22");
  CHECK(all.lines == std::vector<std::size_t>{2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(all.outside_range ==
        std::vector<Texts>{{}, {"a", "wood"}, {"a"}, {"wood"}, {"a"}, {"a"}, {}, {}});
  CHECK(all.messages[0].empty());
  CHECK(contains(all.messages[1], "empty"));
  CHECK(contains(all.messages[2], "\"a\" is 99, outside"));
  CHECK(contains(all.messages[3], "unseen category \"elm\""));
  CHECK(contains(all.messages[4], "\"a\" is missing"));
  CHECK(contains(all.messages[5], "\"3o\""));
  CHECK(all.bounds.upper(4, 0) - 20 > 5 * (all.bounds.upper(0, 0) - 15));
}

TEST_CASE("a gap that training saw needs no message, but an unseen category is still marked") {
  bpnn::ModelParts parts = linear_parts();
  parts.domain[0].had_gaps = parts.domain[1].had_gaps = true;
  const bpnn::Predictions all =
      bpnn::predict(bpnn::Model(parts), table_of("a,wood\n,oak\n1,\n1,elm\n"));
  CHECK(all.messages[0] + all.messages[1] == "");
  CHECK(all.outside_range == std::vector<Texts>{{}, {}, {"wood"}});
}

TEST_CASE("rows keep their order across blocks and blank lines") {
  const bpnn::Mlp::Layer doubling{xt::ones<double>({1, 1}) * 2, xt::zeros<double>({1}),
                                  bpnn::Linear{}};
  const bpnn::Model twice(bpnn::Mlp{{doubling}});
  const int rows = 140'000;
  const auto table =
      made_up("x", rows, [](int i) { return (i % 1000 == 7 ? "" : std::to_string(i)) + '\n'; });
  const bpnn::Predictions all = bpnn::predict(twice, table);
  REQUIRE(all.rows() == rows);
  for (const int i : {6, 8, 131'071, 131'072, rows - 1}) {
    CHECK(all.values(i, 0) == 2 * i);
  }
  CHECK_FALSE(all.messages[139'007].empty());
  CHECK_REFUSES("exactly 1 column", bpnn::predict(twice, table_of("1,2\n")));
}

TEST_CASE("a column that is absent, or holds no number at all, is an error") {
  const bpnn::Model model(linear_parts());
  CHECK_REFUSES("no column is named \"wood\"", bpnn::predict(model, table_of("a,b\n1,2\n")));
  CHECK_REFUSES("is not a number", bpnn::predict(model, table_of("a,wood\n1 m,oak\n2 m,oak\n")));
}

TEST_CASE("columns in memory get the inputs and messages of their table") {
  bpnn::ModelParts parts = linear_parts();
  parts.domain[0].has_sentinels = true;
  const bpnn::Model model(parts);
  const bpnn::Predictions all = bpnn::predict(
      model, table_of("WOOD,other,a\nOak,1,2.5\nyew,1,99.5\nelm,1,1\noak,1,\noak,1,-999\n"));
  const bpnn::EncodedRows rows =
      bpnn::encode_rows(model, {bpnn::text_column("WOOD", {"Oak", "yew", "elm", "oak", "oak"}),
                                {.name = "other", .values = {1, 1, 1, 1, 1}},
                                {.name = "a", .values = {2.5, 99.5, 1, NAN, -999}}});
  CHECK(model.guessing_gaps().predict(rows.inputs) == all.values);
  REQUIRE(rows.remarks.size() == 4);
  for (std::size_t row = 1; const bpnn::Remark& remark : rows.remarks) {
    CHECK(remark.row == row);
    CHECK(remark.message == all.messages[row]);
    CHECK(remark.outside_range == all.outside_range[row]);
    CHECK(remark.is_guessed == (row > 1));
    ++row;
  }
}

TEST_CASE("a remark shows a round number in full, and a huge or tiny one with an exponent") {
  const bpnn::EncodedRows rows = bpnn::encode_rows(
      bpnn::Model(linear_parts()),
      {bpnn::text_column("wood", {"oak", "oak"}), {.name = "a", .values = {1e5, 1e200}}});
  REQUIRE(rows.remarks.size() == 2);
  CHECK(contains(rows.remarks[0].message, " 100000,"));
  CHECK(contains(rows.remarks[1].message, " 1e+200,"));
  CHECK(bpnn::detail::cell_text({.name = "a", .values = {1e-30}}, 0) == "1e-30");
}

TEST_CASE("times with their zones give the inputs that their text gives") {
  const bpnn::SourceColumn written = bpnn::text_column(
      "at", {"1970-01-01 03:00+05:30", "1970-01-02 00:00+01:00", "1970-01-02 06:00+02:00",
             "1970-01-03 12:00+02:00", "1970-01-04 01:00-03:00"});
  bpnn::SourceColumn typed{.name = "at",
                           .values = {3 * 3600, 24 * 3600, 30 * 3600, 60 * 3600, 73 * 3600},
                           .holds_times = true,
                           .zones = {330, 60, 120, 120, -180}};
  const bpnn::SourceColumn y{.name = "y", .values = {NAN, 2, 4, 3, 5}};  // so one row is left out
  const bpnn::Dataset data = bpnn::dataset({typed, y}, {.targets = {"y"}});
  CHECK(data.schema.inputs[0].calendar.zone == 120);
  CHECK(data.inputs == bpnn::dataset({written, y}, {.targets = {"y"}}).inputs);

  const bpnn::Mlp::Layer sum{xt::ones<double>({std::size_t{1}, data.inputs.shape(1)}),
                             xt::zeros<double>({1}), bpnn::Linear{}};
  const bpnn::Model model = bpnn::Model(bpnn::Mlp{{sum}}).with_names(data.schema);
  CHECK(bpnn::encode_rows(model, {typed}).inputs == bpnn::encode_rows(model, {written}).inputs);
  typed.zones.pop_back();
  CHECK_REFUSES("or one for each time", bpnn::encode_rows(model, {typed}));
}

TEST_CASE("columns in memory that do not suit the model are refused") {
  const bpnn::Model model(linear_parts());
  const bpnn::SourceColumn wood = bpnn::text_column("wood", {"oak", "oak"});
  CHECK_REFUSES("no column is named \"a\"", bpnn::encode_rows(model, {wood}));
  CHECK_REFUSES("row 1, column \"a\": \"x\" is not a number",
                bpnn::encode_rows(model, {wood, bpnn::text_column("a", {"x", "y"})}));
  CHECK_REFUSES("expected 2 values", bpnn::encode_rows(model, {wood, {"a", {}, {1}}}));
}
