#include "made_up.hpp"

namespace {

constexpr double march_25 = 1'711'324'800;  // of 2024, in seconds since 1970
constexpr double hour = 3600;

/// The time in the first row, or NaN if the cells were not taken as dates.
double first_time(const Texts& cells, const bpnn::TableOptions& options = {}) {
  const bpnn::Dataset data = dataset_of(cells, 0, options, {.keep = {"x"}});
  const bpnn::Column& column = data.schema.inputs.at(0);
  return column.kind == bpnn::Column::Kind::date ? column.calendar.time_at(data.inputs(0, 0))
                                                 : not_a_number;
}

std::string day_text(int days) { return bpnn::detail::date_text(march_25 + 24 * hour * days); }

bool has_time(const bpnn::Table& table, bpnn::DatasetOptions options = {}) {
  options.targets = {"y"};
  return std::ranges::count(bpnn::dataset(table, options).schema.inputs, bpnn::Column::Role::time,
                            &bpnn::Column::role) == 1;
}

}  // namespace

TEST_CASE("a date is read in each form that people and programs write") {
  for (const std::string cell :
       {"2024-03-25", "2024/3/25", "2024.03.25", "25/03/2024", "25.3.2024", "25. 3. 2024",
        "25-03-2024", "3/25/2024", "03-25-2024", "25 March 2024", "25-Mar-24", "MAR 25, 2024",
        "Monday, March 25th, 2024", "25th of March 2024", "2024-03-25 00:00:00", "2024-03-24T24:00",
        "3/25/2024 12:00 AM"}) {
    CAPTURE(cell);
    CHECK(first_time({cell}) == march_25);
  }
  for (const std::string cell :
       {"2024-03-25T18:30", "2024-03-25 18:30:00.000", "20240325T183000", "25/03/2024 18.30.00",
        "3/25/24 6:30 PM", "3/25/24 6:30\xE2\x80\xAFpm", "Mon, 25 Mar 2024 18:30:00 GMT",
        "Mon Mar 25 18:30:00 CET 2024", "25/Mar/2024:18:30:00 +0000", "20240325_183000",
        "3/25/2024 6:30 p.m.", "Mon Mar 25 2024 18:30:00 GMT+0100 (Central European Time)"}) {
    CAPTURE(cell);
    CHECK(first_time({cell}) == march_25 + 18.5 * hour);
  }
  for (const std::string cell : {"18:30", "18:30:00", "18.30.00", "6:30 pm"}) {
    CAPTURE(cell);
    CHECK(first_time({cell}) == 18.5 * hour);
  }
  for (const std::string cell : {"2024-03", "03/2024", "March 2024", "Mar-24"}) {
    CAPTURE(cell);
    CHECK(first_time({cell}) == march_25 - 24 * 24 * hour);
  }
  CHECK(first_time({"20240325", "20240326", "20240327", "20240401", "20240402"}) == march_25);
  for (const std::string cell : {"May", "01-Jan", "2024-03-25 12", "10-19", "1.2.3", "10/49",
                                 "9:00-10:00", "25:30", "2024", "20240325"}) {
    CAPTURE(cell);
    CHECK(std::isnan(first_time({cell})));
  }
}

TEST_CASE("spaces and commas inside dates do not mislead the reader") {
  for (const std::string content :
       {"day,y\n25 March 2024,5\n26 March 2024,6\n", "day;y\nMar 25, 2024;5\nMar 26, 2024;6\n"}) {
    CHECK(printed(bpnn::dataset(table_of(content), {.targets = {"y"}}).targets) == "5 6");
  }
}

TEST_CASE("a table may be one column of timestamps") {
  CHECK(table_of("when\n2024-03-25 12:00\n2024-03-26 12:00\n").names() == Texts{"when"});
}

TEST_CASE("the order of day and month is settled once, or asked for") {
  const double april_3 = march_25 + 9 * 24 * hour;
  CHECK(first_time({"03/04/2024", "25/03/2024"}) == april_3);
  CHECK(first_time({"04/03/2024", "03/25/2024"}) == april_3);
  CHECK(first_time({"03/04/24", "25/03/24", "26/03/24"}) == april_3);
  CHECK(first_time({"99-12-31", "24-04-03"}, {}) < 1e9);
  for (const Texts& cells :
       {Texts{"24-04-03", "24-04-04", "24-04-05"}, Texts{"31/01/10", "31/01/11", "31/01/12"},
        Texts{"19-07-2023", "7/3/2023"}}) {
    CHECK_REFUSES("--date-order", first_time(cells));
  }
  CHECK(first_time({"03/04/2024"}, {.date_order = bpnn::DateOrder::day_first}) == april_3);
  CHECK_REFUSES("--date-order", first_time({"03/04/2024", "05/04/2024"}));
  CHECK_REFUSES("--date-order", first_time({"24-01-01", "24-02-01", "25-01-01"}));
  CHECK_REFUSES("line 4, column 1: \"03/27/2024\" is not a date",
                first_time({"25/03/2024", "26/03/2024", "03/27/2024"}));
  CHECK_REFUSES("\"2024-02-30\" is not a date",
                first_time({"2024-02-27", "2024-02-28", "2024-02-30"}));

  const bpnn::Model day_first = blank_model(dataset_of({"25/03/2024"}));
  CHECK(day_first.encode({{"x", "03/04/2024"}})(0) == 9);
  CHECK(day_first.encode({{"x", "2024-04-03"}})(0) == 9);
  CHECK_REFUSES("takes a date", day_first.encode({{"x", "soon"}}));
  CHECK(bpnn::predict(day_first, table_of("x,z\n29/02/23,1\n03/04/24,1\n")).messages[1].empty());
  CHECK_REFUSES("--date-order", day_first.encode({{"x", "03-04-24"}}));
  CHECK_REFUSES("converted",
                bpnn::predict(day_first, table_of("x,z\n03/04/2024,1\n04.03.2024,1\n")));
  const std::string american = "x,z\n04/03/2024,1\n03/25/2024,1\n";
  CHECK_REFUSES("look month first", bpnn::predict(day_first, table_of(american)));
  CHECK(bpnn::predict(day_first, table_of(american, {.date_order = bpnn::DateOrder::month_first}))
            .messages == Texts{"", ""});
  CHECK_REFUSES("--date-order", bpnn::predict(blank_model(dataset_of({"2024-03-25"})),
                                              table_of("x,z\n04/03/2024,1\n")));
}

TEST_CASE("days without a year, seasons and a constant are no dates") {
  for (const Texts& cells :
       {Texts{"Mar-01", "Mar-02", "Mar-03"}, Texts{"2010-11", "2011-12", "2012-13"},
        Texts{"01/02/2024", "01/02/2024"}}) {
    CHECK(std::isnan(first_time(cells)));
  }
  const auto durations = made_up(
      "x,a,y", 30, [](int i) { return csv_line(std::to_string(30 + i) + ":15", scatter(i), i); });
  CHECK(
      has_notice(bpnn::dataset(durations, {.targets = {"y"}}), "not understood as dates or times"));
}

TEST_CASE("a far date that repeats is a gap, and a dummy date leaves the time of day") {
  Texts cells(3, "9999-12-31");
  for (int day = 0; day < 12; ++day) {
    cells.push_back(day_text(day));
  }
  CHECK(std::isnan(dataset_of(cells).inputs(0, 0)));
  CHECK(std::isnan(blank_model(dataset_of(cells)).encode({{"x", "31 Dec 9999"}})(0)));
  std::fill_n(cells.begin(), 3, day_text(200));
  CHECK(dataset_of(cells).inputs(0, 0) == 200);
  CHECK(dataset_of({"1899-12-30 06:00", "1899-12-30 18:00"}).inputs(0, 1) == 0.25);
}

TEST_CASE("years of two digits keep their order") {
  const auto data = dataset_of({"25-Mar-45", "25-Mar-75", "25-Mar-05"});
  CHECK(has_notice(data, "from 1945-03-25 to 2005-03-25"));
}

TEST_CASE("one instant gives the same inputs in any zone") {
  const bpnn::Model model =
      blank_model(dataset_of({"2024-03-25T00:00+01:00", "2024-03-28T07:00+01:00"}));
  const std::string local = printed(model.encode({{"x", "2024-03-26 12:00"}}));
  CHECK(local.starts_with("1.5 0.5 "));
  for (const std::string same : {"2024-03-26T11:00Z", "2024-03-26T16:30+0530",
                                 "2024-03-26 06:00:00-05", "2024-03-26 06:00 EST"}) {
    CHECK(printed(model.encode({{"x", same}})) == local);
  }
}

TEST_CASE("a cycle is used if the dates span it and vary within it") {
  const auto cycles = [](int step, int count) {
    Texts cells;
    for (int i = 0; i < count; ++i) {
      cells.push_back(day_text(step * i));
    }
    return dataset_of(cells).schema.inputs[0].calendar.cycles;
  };
  CHECK(cycles(1, 8).empty());
  CHECK(cycles(1, 400) == std::vector{bpnn::Calendar::week});
  CHECK(cycles(1, 700) == std::vector{bpnn::Calendar::week, bpnn::Calendar::year});
  CHECK(cycles(7, 100) == std::vector{bpnn::Calendar::year});
  CHECK(cycles(30, 24) == std::vector{bpnn::Calendar::year});
}

TEST_CASE("a word that recurs among dates is missing") {
  const auto data = dataset_of({"2024-03-25", "never", "NaT", "never", "2024-03-27"});
  CHECK(printed(data.inputs) == "0 ? ? ? 2");
}

TEST_CASE("rows that are sorted by a date are a series, and others only if the user says so") {
  const auto table = [](const std::string& name, auto day_of) {
    return made_up("store_id," + name + ",y", 240,
                   [&](int i) { return csv_line(i % 12, day_text(day_of(i)), scatter(i)); });
  };
  const auto shuffled = [](int i) { return static_cast<int>(bpnn::Random(i).below(300)); };
  CHECK(has_time(table("day", [](int i) { return i / 12; })));
  CHECK(has_time(table("day", [](int i) { return -i; })));
  CHECK(has_time(table("day", [](int i) { return i % 20; })));
  CHECK(has_time(table("day", [&](int i) { return shuffled(i % 12) + i / 12; })));
  CHECK_FALSE(has_time(table("day", shuffled)));
  CHECK_FALSE(has_time(table("HireDate", [](int i) { return i; })));
  CHECK_FALSE(has_time(table("day", [](int i) { return i; }), {.group = "store_id"}));
  CHECK(has_time(table("day", shuffled), {.time = "day"}));
  CHECK_REFUSES("at least 5", has_time(table("day", [](int i) { return i % 2; }), {.time = "day"}));

  const auto series = bpnn::dataset(table("day", [](int i) { return i / 12; }), {.targets = {"y"}});
  CHECK(series.groups.empty());
  CHECK(series.schema.inputs[0].categories.size() == 12);
}

TEST_CASE("a model whose dates have words is refused") {
  bpnn::Dataset data = dataset_of({"2024-03-25"});
  data.schema.inputs[0].words = {"never"};
  CHECK_REFUSES("a number for each word", blank_model(data));
}
