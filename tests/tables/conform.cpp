#include <bpnn/data/conform.hpp>

#include "made_up.hpp"

namespace {

const bpnn::Schema plank_schema{
    {{{"Length"}, {"wood", {"elm", "oak", "(other)"}, {"ash", "yew"}}, {"grade", {"1", "2.5"}}},
     {"y"}}};

}  // namespace

TEST_CASE("encode matches names and spellings, and leaves out what is not named") {
  using bpnn::detail::encode;
  CHECK(printed(encode(plank_schema, {{"wood", "Oak."}, {"length", 3}, {"grade", 2.5}})) ==
        "3 0 1 0 0 1");
  CHECK(printed(encode(plank_schema, {{"wood", "yew"}, {"grade", "1.0"}})) == "? 0 0 1 1 0");
  CHECK(printed(encode(plank_schema, {{"wood", "fir"}, {"grade", 7}})) == "? 0 0 1 0 0");
  const bpnn::Schema genes{{{{"gene", {"AA", "Aa", "aa"}}}}};
  CHECK(printed(encode(genes, {{"gene", "aa"}})) == "0 0 1");
  CHECK(printed(encode(genes, {{"gene", "aA"}})) == "0 0 0");

  CHECK_REFUSES("no column named \"width\"; use one of \"Length\"",
                encode(plank_schema, {{"width", 1}}));
  CHECK_REFUSES("takes a number for \"Length\"", encode(plank_schema, {{"Length", "long"}}));
  CHECK_REFUSES("takes a category for \"wood\"", encode(plank_schema, {{"wood", 1}}));
  CHECK_REFUSES("twice", encode(plank_schema, {{"Length", 1}, {"length", 2}}));
  CHECK_REFUSES("with_names", encode({}, {{"a", 1}}));
}

TEST_CASE("a dataset that was made separately lines up with the model by name") {
  const auto table = table_of("grade,Y,extra,WOOD,length\n2.5,7,1,OAK,3\n1,8,5,ash,\n4,9,2,,5\n");
  for (const auto& data :
       {bpnn::detail::conform(bpnn::dataset(table, {.targets = {"y"}}), plank_schema),
        bpnn::dataset(table, plank_schema, {})}) {
    CHECK(data.schema.inputs == plank_schema.inputs);
    CHECK(printed(data.inputs) == "3 0 1 0 0 1 ? 0 0 1 1 0 5 0 0 0 0 0");
    CHECK(printed(data.targets) == "7 8 9");
    CHECK(printed(bpnn::detail::conform(data, plank_schema).inputs) == printed(data.inputs));
  }
  CHECK_REFUSES("predicts \"y\", not", bpnn::dataset(table, plank_schema, {.targets = {"extra"}}));
  const auto lacking = bpnn::dataset(table, {.targets = {"y"}, .drop = {"wood"}});
  CHECK_REFUSES("column named \"wood\"", bpnn::detail::conform(lacking, plank_schema));
  CHECK(printed(bpnn::detail::conform(lacking, {}).inputs) == printed(lacking.inputs));
}

TEST_CASE("columns that the default rules left out, grouped or took by position are found again") {
  const auto table = made_up("id,patient,name,shop,y", 300, [](int i) {
    return csv_line(i, i / 10, "n" + std::to_string(i), "s" + std::to_string(i % 150), scatter(i));
  });
  const auto data = bpnn::dataset(table, {.targets = {"y"}});
  REQUIRE(input_names(data) == Texts{"patient", "shop"});
  const bpnn::Schema model{
      {{{"id"}, {"patient", {"8", "9"}}, {"name", {"n99"}}, {"shop", {"s98", "s99"}}}, {"y"}}};
  CHECK(printed(xt::row(bpnn::detail::conform(data, model).inputs, 99)) == "99 0 1 1 0 1");
}

TEST_CASE("classes take the model's positions, and new ones follow") {
  const bpnn::Schema model{{{{"a"}}, {"y"}}, {"-1", "1", "5"}};
  const auto table = table_of("a,y\n.1,5\n.2,7\n.3,1.0\n");
  for (const bool classify : {false, true}) {
    const auto data = bpnn::detail::conform(
        bpnn::dataset(table, {.targets = {"y"}, .classify = classify}), model);
    CHECK(data.schema.classes == Texts{"-1", "1", "5", "7"});
    CHECK(printed(data.targets) == "2 3 1");
  }
  CHECK_REFUSES("predicts numbers",
                bpnn::detail::conform(bpnn::dataset(table, {.targets = {"y"}, .classify = true}),
                                      {{{{"a"}}, {"y"}}}));
}
