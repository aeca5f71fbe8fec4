#include "made_up.hpp"

TEST_CASE("gaps are kept, as NaN or as no category") {
  const auto data = bpnn::dataset(
      table_of("a,wood,empty,y\n1.5,oak,,1\n,elm,,2\n?,,,3\nNA,oak,,4\n"), {.targets = {"Y"}});
  CHECK(data.schema.inputs == std::vector<bpnn::Column>{{"a"}, {"wood", {"elm", "oak"}}});
  CHECK(data.schema.targets == Texts{"y"});
  CHECK(printed(data.inputs) == "1.5 0 1 ? 1 0 ? 0 0 ? 0 1");
  CHECK(printed(data.targets) == "1 2 3 4");
  CHECK(has_notice(data, "missing in \"a\" (3 rows), \"wood\" (1 row)"));
  CHECK(has_notice(data, "\"empty\": it is empty"));
}

TEST_CASE("a row is left out only if it has no target at all") {
  const auto data =
      bpnn::dataset(table_of("a,y,z\n.1,1,\n.2,,\n.3,3,4\n"), {.targets = {"z", "2"}});
  CHECK(printed(data.targets) == "? 1 4 3");
  CHECK(data.lines == std::vector<std::size_t>{2, 4});
  CHECK(has_notice(data, "Left out 1 row without a target (line 3)"));
}

TEST_CASE("a counter is left out only under the name of an identifier, or none") {
  const auto is_used = [](const std::string& name, const Texts& keep = {}) {
    const auto table =
        made_up(name + ",a,y", 30, [](int i) { return csv_line(1001 + i, scatter(i), i); });
    return bpnn::dataset(table, {.targets = {"y"}, .keep = keep}).schema.inputs.size() == 2;
  };
  for (const std::string name : {"", "id", "SampleID", "patient_nr", "userid", "Unnamed: 0", "No.",
                                 "#", "Row Number", "ID_code", "ID2", "plank no"}) {
    CAPTURE(name);
    CHECK_FALSE(is_used(name));
    CHECK(is_used(name, {"1"}));
  }
  for (const std::string name :
       {"day", "week no", "acid", "Reynolds number", "time_index", "x1", "PT08.S4(NO2)"}) {
    CAPTURE(name);
    CHECK(is_used(name));
  }
  CHECK(input_names(bpnn::dataset(table_of("5,9,1.5\n6,2,2\n7,4,3\n"), {.targets = {"3"}})) ==
        Texts{"column 2"});
  CHECK(input_names(bpnn::dataset(table_of("ID,y\n2.5,1\n3.5,2\n"), {.targets = {"y"}})) ==
        Texts{"ID"});
}

TEST_CASE("a repeating identifier becomes the group") {
  const auto visits = [](const std::string& name, const std::string& prefix, bool fixes) {
    return made_up(name + ",age,height,t,y", 100, [&](int i) {
      const int source = fixes ? i / 4 : i;
      return csv_line(prefix + std::to_string(i / 4), scatter(source), scatter(2 * source),
                      scatter(i), i);
    });
  };
  for (const auto& table : {visits("patient_id", "", false), visits("who", "p", true)}) {
    const auto data = bpnn::dataset(table, {.targets = {"y"}});
    CHECK(data.schema.inputs.at(0).role == bpnn::Column::Role::group);
    CHECK(input_names(bpnn::dataset(table, {.targets = {"y"}, .group = "1"})) ==
          Texts{"age", "height", "t"});
    REQUIRE(data.groups.size() == 100);
    CHECK(data.groups[0] == data.groups[3]);
    CHECK(data.groups[3] != data.groups[4]);
    CHECK(has_notice(data, "(25 groups), so the held-out error is that on new groups"));

    CHECK(bpnn::dataset(table, data.schema, {}).groups == data.groups);

    const auto overridden = bpnn::dataset(table, {.targets = {"y"}, .categorical = {"1"}});
    CHECK(overridden.groups.empty());
    CHECK(overridden.schema.inputs[0].categories.size() == 25);
  }
  for (const auto& table : {visits("speed", "", true), visits("shop", "s", false)}) {
    CHECK(bpnn::dataset(table, {.targets = {"y"}}).groups.empty());
    CHECK(bpnn::dataset(table, {.targets = {"y"}, .group = "1"}).groups.size() == 100);
  }
  const auto constants = made_up("shop,a,b,y", 100, [](int i) {
    return csv_line("s" + std::to_string(i / 4), 7, i < 4, scatter(i));
  });
  CHECK(bpnn::dataset(constants, {.targets = {"y"}}).groups.empty());
}

TEST_CASE("past 16 categories, a column feeds their position, with the commonest first") {
  const auto shops = [](int count) {
    return bpnn::dataset(
        made_up("shop,y", 3 * count + 1,
                [&](int i) { return csv_line("s" + std::to_string(count - 1 - i % count), i); }),
        {.targets = {"y"}});
  };
  CHECK(shops(16).inputs.shape(1) == 16);
  CHECK(shops(17).inputs.shape(1) == 1);
  const bpnn::Dataset data = shops(130);
  const bpnn::Column& shop = data.schema.inputs[0];
  REQUIRE(shop.categories.size() == 130);
  CHECK(shop.categories[0] == "s129");
  CHECK(shop.categories.at(static_cast<std::size_t>(data.inputs(29, 0))) == "s100");
}

TEST_CASE("a second identifier is left out only if it lies within the group") {
  const auto table = made_up("store_id,visit_id,product_id,y", 400,
                             [](int i) { return csv_line(i / 40, i / 4, i % 23, scatter(i)); });
  CHECK(input_names(bpnn::dataset(table, {.targets = {"y"}})) == Texts{"store_id", "product_id"});
}

TEST_CASE("a rare spelling joins the common one, unless letter case has a meaning") {
  const auto categories = [](const std::vector<std::pair<std::string, int>>& counts) {
    std::string content = "kind,y\n";
    for (const auto& [label, count] : counts) {
      for (int i = 0; i < count; ++i) {
        content += csv_line(label, i);
      }
    }
    return bpnn::dataset(table_of(content), {.targets = {"y"}}).schema.inputs[0].categories;
  };
  CHECK(categories({{"OAK", 2}, {"oak", 30}, {"oak.", 1}, {"red elm", 9}, {"Red  elm", 1}}) ==
        Texts{"oak", "red elm"});
  CHECK(categories({{"grün", 9}, {"GRÜN", 1}, {"rot", 9}}) == Texts{"grün", "rot"});
  CHECK(categories({{"café", 9}, {"cafe\xCC\x81", 9}, {"Łódź", 9}, {"ŁÓDŹ", 1}}) ==
        Texts{"café", "Łódź"});
  CHECK(categories({{"AA", 10}, {"Aa", 10}, {"aa", 10}}) == Texts{"AA", "Aa", "aa"});
  CHECK(categories({{"AA", 90}, {"Aa", 9}, {"aa", 1}}) == Texts{"AA", "Aa", "aa"});
  CHECK(categories({{"AA", 30}, {"Aa", 20}, {"aa", 2}, {"B", 9}}) == Texts{"AA", "Aa", "B", "aa"});
}

TEST_CASE("labels that are numbers are compared and sorted as numbers") {
  const auto table = table_of("a;y\n10;10\n2;-1\n2,0;1,0\n10;1\n2;2\n3;1\n");
  const auto data =
      bpnn::dataset(table, {.targets = {"y"}, .categorical = {"a"}, .classify = true});
  CHECK(data.schema.classes == Texts{"-1", "1", "2", "10"});
  CHECK(printed(data.targets) == "3 0 1 1 2 1");
  CHECK(data.schema.inputs[0].categories == Texts{"2", "3", "10"});
  CHECK(bpnn::dataset(table_of("a,y\n.1,1\n.2,1.0\n.3,0\n"), {.targets = {"y"}, .classify = true})
            .schema.classes == Texts{"0", "1"});
}

TEST_CASE("an outlier is named by its line, and fitted unless the user says otherwise") {
  const auto table =
      made_up("a,y", 60, [](int i) { return csv_line(scatter(i), i == 7 ? 9999 : i); });
  const auto data = bpnn::dataset(table, {.targets = {"y"}});
  CHECK(data.rows() == 60);
  CHECK(has_notice(data, "line 9 (9999)"));
  const auto trimmed = bpnn::dataset(table, {.targets = {"y"}, .drop_outliers = true});
  CHECK(trimmed.rows() == 59);
  CHECK(trimmed.targets(7, 0) == 8);
}

TEST_CASE("the weight is not an input") {
  const auto data = bpnn::dataset(table_of("a,w,y\n.1,2,1\n.2,0,2\n.3,0.5,3\n"),
                                  {.targets = {"y"}, .weight = "w"});
  CHECK(data.weights == std::vector{2.0, 0.5});
  CHECK(printed(data.inputs) == "0.1 0.3");
}

TEST_CASE("dataset refuses with the cause and the remedy") {
  const auto table = table_of("a,w,kind,y\n1,-1,p,5\n3+,1,q,6\n2,1,p,7\n");
  CHECK_REFUSES("--target", bpnn::dataset(table, {}));
  CHECK_REFUSES("no column is named \"z\"", bpnn::dataset(table, {.targets = {"z"}}));
  CHECK_REFUSES("--categorical", bpnn::dataset(table, {.targets = {"y"}}));
  CHECK_REFUSES("only target", bpnn::dataset(table, {.targets = {"y", "kind"}}));
  CHECK_REFUSES("only one of", bpnn::dataset(table, {.targets = {"y"}, .group = "y"}));
  CHECK_REFUSES("line 2, column 2: expected a weight",
                bpnn::dataset(table, {.targets = {"y"}, .weight = "w"}));
  CHECK_REFUSES("no column is left",
                bpnn::dataset(table, {.targets = {"y"}, .drop = {"1", "2", "3"}}));
  CHECK_REFUSES("2 columns are named",
                bpnn::dataset(table_of("a,a,y\n1,2,3\n"), {.targets = {"y"}}));
}
