#include "made_up.hpp"

TEST_CASE("numbers that carry units are numbers") {
  CHECK(printed(dataset_of({"1248 CC", "998cc", "1e3 CC", "CC"}).inputs) == "1248 998 1000 ?");
  CHECK(printed(dataset_of({"5.5 l/100km",
                            "\xE2\x80\x93"
                            "7 l/100km"})
                    .inputs) == "5.5 -7");
  CHECK(printed(dataset_of({"500,- €", "7,25 €"}).inputs) == "500 7.25");
  CHECK_REFUSES("decimal or thousands", table_of("x;y\n7.901 km;1\n500 km;2\n"));
  CHECK(printed(dataset_of({"23,4 km/l", "9,25 km/l"}).inputs) == "23.4 9.25");
  const auto mixed = dataset_of({"1 kmpl", "2 kmpl", "3 kmpl", "4 km/kg", "5 km/kg"});
  CHECK(printed(mixed.inputs) == "1 1 0 2 1 0 3 1 0 4 0 1 5 0 1");
  CHECK(has_notice(mixed, "kmpl and km/kg"));
  CHECK(dataset_of({"1st", "2nd", "3rd"}, 9).schema.inputs[0].is_one_hot());
  CHECK_REFUSES("\"7 lb\" is not in kg",
                dataset_of({"1 kg", "2 kg", "3 kg", "4 kg", "5 kg", "7 lb"}));

  const bpnn::Model model = blank_model(dataset_of({"1 mW", "2 mW"}));
  const auto all = bpnn::predict(model, table_of("x,z\n3 mW,1\n3,1\n3 MW,1\n"));
  CHECK(all.messages[0].empty());
  CHECK(all.messages[1].empty());
  CHECK(contains(all.messages[2], "not in a unit that training saw"));
}

TEST_CASE("words that recur among numbers get inputs of their own") {
  const auto data = dataset_of({"<1", "2", "3", "5", "8", "9+", "inf"}, 14);
  CHECK(printed(blank_model(data).encode({{"x", "<1"}})) == "1 0 1 0");
  CHECK(printed(blank_model(data).encode({{"x", "INF"}})) == "5 0 0 1");
  CHECK(printed(blank_model(data).encode({{"x", 4}})) == "4 0 0 0");
  CHECK(dataset_of({"21", "26", "50plus"}, 6).schema.inputs[0].words == Texts{"50plus"});
  CHECK_REFUSES("line 4, column 1: \"9+\" is not a number", dataset_of({"1", "2", "9+"}));
}

TEST_CASE(
    "the marks of databases and spreadsheets are missing among numbers, and labels among text") {
  CHECK(printed(dataset_of({"\\N", "1", "None", ".", "-NaN", "#DIV/0!", "#NAME?", "Err:502", "2"})
                    .inputs) == "? 1 ? ? ? ? ? ? 2");
  CHECK(dataset_of({"None", "Gas", "NA"}, 9).schema.inputs[0].categories == Texts{"Gas", "None"});
  const auto countries = dataset_of({"NA", "ZA", "XX"}, 9, {.missing = {"XX"}});
  CHECK(countries.schema.inputs[0].categories == Texts{"NA", "ZA"});
  CHECK(printed(blank_model(countries).encode({{"x", "NA"}})) == "1 0");
}

TEST_CASE("a far value of all nines is missing, and any other is named") {
  const auto with = [](const std::string& value, const bpnn::TableOptions& options = {}) {
    Texts cells(3, value);
    for (int i = -6; i < 12; ++i) {
      cells.push_back(std::to_string(i));
    }
    return dataset_of(cells, 0, options);
  };
  CHECK(std::isnan(with("-999").inputs(0, 0)));
  CHECK(std::isnan(with("-99.9").inputs(0, 0)));
  CHECK(has_notice(with("-999"), "Took -999 as missing"));
  CHECK(std::isnan(blank_model(with("-999")).encode({{"x", -999}})(0)));
  CHECK(with("-9").inputs(0, 0) == -9);
  CHECK(with("-999", {.missing = {""}}).inputs(0, 0) == -999);
  CHECK(dataset_of({"-9", "0", "3"}, 9).inputs(0, 0) == -9);
  CHECK(std::isnan(dataset_of({"-9", "1", "2", "3", "4", "5"}, 12).inputs(0, 0)));
  CHECK(std::isnan(with("-999", {.missing = {"-200"}}).inputs(0, 0)));
  CHECK(with("-200").inputs(0, 0) == -200);
  CHECK(has_notice(with("-200"), "--missing -200"));
  CHECK(std::isnan(with("-200.0", {.missing = {"-200"}}).inputs(0, 0)));
  CHECK(bpnn::dataset(table_of("a,y\n.1,1\n.2,-999\n.3,2\n"), {.targets = {"y"}}).rows() == 2);
}

TEST_CASE("marks of gaps are found at both ends, and one below another") {
  Texts cells{"-9999", "-999", "5000", "5000", "5000", ""};
  for (int i = 0; i < 12; ++i) {
    cells.push_back(std::to_string(i));
  }
  const bpnn::Dataset data = dataset_of(cells);
  CHECK(data.schema.inputs[0].missing == Texts{"-9999", "-999"});
  CHECK(has_notice(data, "5000 repeats far"));
  CHECK(dataset_of({"-999", "0", "1", ""}, 12).schema.inputs[0].is_switch);
  CHECK(dataset_of({"-999"}, 12).inputs(0, 0) == -999);
}

TEST_CASE("each of many labels is kept once, in the order in which they come") {
  Texts cells;
  for (int i = 0; i < 3000; ++i) {
    cells.push_back("label " + std::to_string(i % 1000));
  }
  const bpnn::SourceColumn column = bpnn::text_column("x", cells);
  CHECK(column.labels == Texts(cells.begin(), cells.begin() + 1000));
  CHECK(column.values[2999] == 999);
}

TEST_CASE("codes stay apart") {
  CHECK(dataset_of({"1700000000000000001", "1700000000000000004"}, 8)
            .schema.inputs[0]
            .categories.size() == 2);
  CHECK(dataset_of({"1.1", "1.10", "1.2"}, 9, {}, {.categorical = {"x"}})
            .schema.inputs[0]
            .categories.size() == 3);
  const bpnn::Model model = blank_model(dataset_of({"1.1", "2.50"}, 4, {}, {.categorical = {"x"}}));
  CHECK(printed(model.encode({{"x", "1.10"}})) == "0 0");
  CHECK(printed(model.encode({{"x", "2.5"}})) == "0 1");
}

TEST_CASE("the spellings of true and false match each other") {
  CHECK(printed(blank_model(dataset_of({"False", "True"}, 8)).encode({{"x", 1}})) == "0 1");
  CHECK(printed(blank_model(dataset_of({"N", "Y"}, 8)).encode({{"x", "false"}})) == "1 0");
  CHECK(printed(blank_model(dataset_of({"0", "1"}, 8)).encode({{"x", "t"}})) == "1");
  CHECK(printed(blank_model(dataset_of({"F", "M"}, 8)).encode({{"x", "no"}})) == "0 0");
  CHECK_REFUSES("takes a number", blank_model(dataset_of({"0", "2"}, 8)).encode({{"x", "yes"}}));
}

TEST_CASE("another encoding is read once it is named") {
  const std::string windows =
      "t \xB0"
      "C,y\n1,2\n";
  CHECK_REFUSES("windows-1252 or utf-16, with --encoding", table_of(windows));
  CHECK(table_of(windows, {.encoding = "windows-1252"}).names() == Texts{"t °C", "y"});
  const std::string wide("\xFF\xFE\xE9\0,\0y\0\n\0001\0,\0002\0\n\0", 18);
  CHECK(table_of(wide, {.encoding = "utf-16"}).names() == Texts{"é", "y"});
  CHECK_REFUSES("this is not utf-16 text", table_of(wide.substr(0, 17), {.encoding = "utf-16"}));
  CHECK_REFUSES("expected a name such as", table_of(windows, {.encoding = "klingon"}));
}

TEST_CASE("columns in memory give the same dataset as a file") {
  const auto file = bpnn::dataset(
      table_of("day,pack,wood,y\n2024-03-25,2 kg,oak,1\n2024-03-28,3 "
               "kg,NA,2\n2024-04-01,\\N,oak,-999\n2024-04-02,4 kg,elm,3\n2024-04-02,4 kg,elm,3\n"),
      {.targets = {"y"}});
  const double day = bpnn::Calendar::day;
  const double first = 1'711'324'800;
  std::vector<bpnn::SourceColumn> columns{
      {"day",
       {},
       {first, first + 3 * day, first + 7 * day, first + 8 * day, first + 8 * day},
       true},
      bpnn::text_column("pack", {"2 kg", "3 kg", "\\N", "4 kg", "4 kg"}),
      bpnn::text_column("wood", {"oak", "NA", "oak", "elm", "elm"}),
      {"y", {}, {1, 2, -999, 3, 3}}};
  CHECK(printed(bpnn::dataset(columns, {.targets = {"y"}}).inputs) == printed(file.inputs));
  CHECK(printed(bpnn::dataset(columns, file.schema, {}).inputs) == printed(file.inputs));
  columns[1].values[0] = 9;
  CHECK_REFUSES("positions of labels", bpnn::dataset(columns, {.targets = {"y"}}));
  columns[1].values.pop_back();
  CHECK_REFUSES("expected 5 values", bpnn::dataset(columns, {.targets = {"y"}}));
}

TEST_CASE("text is used if its words help, and a rare word is never stored") {
  const auto titles = [](double effect) {
    return bpnn::dataset(made_up("title,a,y", 300,
                                 [&](int i) {
                                   const std::size_t colour = bpnn::Random(i).below(3);
                                   return csv_line(
                                       Texts{"Red", "GRÜN", "blue"}[colour] + "-chair of secret" +
                                           std::to_string(i / 2 * 2 + (i > 9 ? i % 2 : 0)),
                                       scatter(i),
                                       scatter(i) + effect * static_cast<double>(colour) +
                                           bpnn::Random(i, 1).normal());
                                 }),
                         {.targets = {"y"}});
  };
  CHECK(input_names(titles(0)) == Texts{"a"});
  CHECK(has_notice(titles(0), "its words do not help"));
  bpnn::Column title = titles(1).schema.inputs.at(0);
  std::ranges::sort(title.words);
  CHECK(title.words == Texts{"blue", "grün", "red"});
  CHECK(title.categories.empty());
}

TEST_CASE("a category that holds a rare word is not stored, if its column is used through words") {
  Texts cells;
  for (int i = 0; i < 200; ++i) {
    cells.push_back(i < 2 ? "oak secret" : bpnn::detail::text("wood", i % 5, " size", i % 8));
  }
  const bpnn::Column column = dataset_of(cells).schema.inputs.at(0);
  CHECK(column.words.size() == 13);
  CHECK(column.categories.size() == 40);
}
