#include <bpnn/core/random.hpp>

#include "made_up.hpp"

namespace {

std::vector<double> all_numbers(const std::string& content,
                                const bpnn::TableOptions& options = {}) {
  const bpnn::Table table = table_of(content, options);
  std::vector<std::size_t> numeric;
  for (std::size_t c = 0; c < table.columns(); ++c) {
    if (table.is_numeric(c)) {
      numeric.push_back(c);
    }
  }
  return values_of(table.numbers(numeric));
}

/// One of the ways in which programs and people write a table.
struct Dialect {
  std::string separator;
  std::string ending;
  bool decimal_comma;
  bool quote_all;
  bool header;
  bool title;
  bool padded;

  explicit Dialect(bpnn::Random& random)
      : separator(Texts{",", ";", "\t", "  ", ", "}.at(random.below(5))),
        ending(Texts{"\n", "\r\n", "\r", "\n\n"}.at(random.below(4))),
        decimal_comma(random.below(2) == 0),
        quote_all(random.below(4) == 0),
        header(random.below(3) > 0),
        title(random.below(3) == 0),
        padded(random.below(3) == 0 && separator != "  ") {}

  std::string line(const Texts& cells) const {
    std::string out;
    for (const std::string& cell : cells) {
      const bool quoted = quote_all || cell.find_first_of(separator + "\"\n") != std::string::npos;
      out += (out.empty() ? "" : separator) + (quoted ? "\"" : "");
      for (const char c : cell) {
        out.append(c == '"' ? 2 : 1, c);
      }
      out += quoted ? "\"" : "";
    }
    return out + (padded ? separator + separator : "") + ending;
  }

  std::string number(double value) const {
    std::array<char, 32> digits{};
    std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + 32, value).ptr);
    std::ranges::replace(text, '.', decimal_comma ? ',' : '.');
    return text;
  }
};

}  // namespace

TEST_CASE("random tables survive every dialect") {
  const Texts words{"red", "dark red", "a,b", "c;d", "5\" nail", "two\nlines", "grün"};
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    bpnn::Random random(seed);
    const Dialect dialect(random);
    const std::size_t columns = 2 + random.below(4);
    const std::size_t rows = 3 + random.below(20);
    const Texts all_names{"x", "mass (kg)", "y", "z", "w"};
    Texts names(all_names.data(), all_names.data() + columns);
    names.emplace_back("label");

    std::string content = random.below(2) == 0 ? "\xEF\xBB\xBF" : "";
    content += dialect.title ? "Measurements" + dialect.ending : "";
    content += dialect.header ? dialect.line(names) : "";
    std::vector<double> numbers;
    Texts labels;
    for (std::size_t r = 0; r < rows; ++r) {
      Texts cells;
      for (std::size_t c = 0; c < columns; ++c) {
        const double size = std::pow(10, random.uniform(-8, 8));
        cells.push_back(dialect.number(numbers.emplace_back(size * random.normal())));
      }
      cells.push_back(labels.emplace_back(words[random.below(words.size())]));
      content += dialect.line(cells);
    }
    CAPTURE(content);
    const bpnn::Table table = table_of(content);
    REQUIRE(all_numbers(content) == numbers);
    CHECK(table.names() == (dialect.header ? names : Texts(columns + 1)));
    CHECK(table.text(rows - 1, columns) == labels.back());
  }
}

TEST_CASE("untidy tables give the numbers of the clean one") {
  for (const char* const content :
       {"a,b\n1.5,2\n-3,4000", "sep=;\na;b\n1,5;2\n-3;4000\n;\n",
        "Log,,\n,,\na,b,\n1.5,2,\n-3,4e3,\n", "Log, second run\n\na,b\n1.5,2\n-3,4000\n",
        "# made by hand\n  1.5\t 2\n -3   4000  \n", "a,b\n+1.5,2,\n-3.,.4E4\n", "1,5 2\n-3 4000\n",
        "a\n1.5\n2\n-3\n4000\n", "a\n1,5\n2\n-3\n4000\n", "1.5 2\t\"a b\"\n-3  4000\t\"c\"\n",
        "n\ta\tb\nRoom 1\t1.5\t2\nRoom 2\t-3\t4000\n", "a,b\n1.5,2\n\u22123,\"4,000.0\"\n",
        "a;b\n1,5;2\n-3;4\u00A0000\n", "a;b\n1,5;2\n-3;4.000,0\n",
        "n,a,b\nx,1.5,2\ny,-3,4000\nTotal,-1.5,4002\n", "a,b,tags\n1.5,2,x;y\n-3,4000,y;z\n"}) {
    CAPTURE(std::string(content));
    CHECK(all_numbers(content) == std::vector<double>{1.5, 2, -3, 4000});
  }
}

TEST_CASE("missing cells are NaN, and rows know their lines") {
  const bpnn::Table table = table_of("A,b\n?,1\n\nNA,\"2\n\"\n,3\n4,x\n");
  CHECK(std::isnan(table.number(0, 0)));
  CHECK(std::isnan(table.number(1, 0)));
  CHECK(table.text(2, 0).empty());
  CHECK(table.line(2) == 6);
  CHECK(table.find("a") == 0);
  CHECK_REFUSES("no column is named \"c\"; use one of \"A\", \"b\"", table.find("c"));
  CHECK_REFUSES("2 columns are named", table_of("a,a\n1,2\n").find("a"));
  CHECK_REFUSES("a row below 4", table.number(4, 0));
}

TEST_CASE("what is ambiguous or broken gets its line, column and cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a,b\n1,2\n3,4o\n5,6\n", "data.csv: line 3, column 2: \"4o\" is not a number"},
      {"a,b\n1,2\n3,inf\n5,6\n", "line 3, column 2"},
      {"a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3, column 3: expected 3 fields"},
      {"a,b\n1,2\n3,4,5\n6,7\n", "line 3, column 3: expected 2 fields"},
      {"1,2\n3,4,5\n6,7,8\n", "line 1, column 3"},
      {"a,b\n1,2\n3,\"4\n5,6\n", "line 3, column 2: a quote is never closed"},
      {"a,b\n1,2\n\"3\"4,5\n", "line 3, column 1: text follows"},
      {"a,b\n1,5,2,5\n3,5,4,5\n", "decimal commas"},
      {"a\n1,5\n2,25\n", "decimal commas"},
      {"a,b\n\"1,234\",5\n\"12,000\",6\n",
       "line 2, column 1: \"1,234\" may be a decimal or thousands"},
      {"a;b\n1.234;5\n987;6\n", "thousands"},
      {"a;b\n1,5;2,5\n3.5;4,5\n", "line 3, column 1"},
      {"a;b\n1,5;2,5\n3.500;4,5\n", "if it has thousands"},
      {"a,b\n1,2\n--3,4\n5,6\n", "line 3, column 1"},
      {"1,x,3\n4,5,6\n7,8,9\n", "say whether this line is a header"},
      {"a,b\n1o,2o\n1,2\n3,4\n", "line 2, column 1"},
      {"kind,b\nyew,-\noak,2\nelm,4\n", "line 2, column 2"},
      {"a,b\n1,2\n####,3\n4,5\n", "line 3, column 1"},
      {"a,b\nfailed,failed\n1,2\n3,4\n", "line 2, column 1"},
      {"a,b\n$1,2\n€3,4\n", "line 3, column 1: \"€3\" is not in $"},
      {"a,b\n15%,2\n20,4\n", "line 3, column 1: \"20\" is not in %"},
      {"a,b\n\"1,459 €\",2\n\"1,512 €\",4\n", "may be a decimal or thousands"},
      {"a,b\n1,2\n\xE9,3\n", "line 3, column 1 (in bytes): this is not UTF-8"},
      {"a,b\né,2\n1,x\xED\xA0\x80\n", "line 3, column 4 (in bytes): this is not UTF-8"},
      {"a,b\n1,\xC0\xAF\n", "not UTF-8"},
      {"a,b\n1,\xE2\x82", "not UTF-8"},
      {std::string("a\0,\0b\0", 6), "not UTF-8"},
      {"", "no rows"},
      {"a,b\n", "no rows"},
      {"a,b\n1,2\n" + std::string(30'000, ',') + "\n", "more columns than the limit"}};
  for (const auto& pair : cases) {
    CAPTURE(pair.second);
    CHECK_REFUSES(pair.second, all_numbers(pair.first));
  }
}

TEST_CASE("a table past the limit on columns is told so, whatever separates them") {
  const auto row = [](const std::string& cell, char separator, std::size_t columns) {
    std::string line = cell;
    for (std::size_t c = 1; c < columns; ++c) {
      line += separator + cell;
    }
    return line + '\n';
  };
  for (const char separator : {',', ';', '\t', ' '}) {
    const std::string numbers = row("1", separator, bpnn::max_columns + 1);
    for (const std::string& first : {numbers, row("x", separator, bpnn::max_columns + 1)}) {
      CHECK_REFUSES("line 1, column 20000: there are more columns than the limit of 20,000",
                    bpnn::Table(first + numbers, "wide"));
    }
  }
  CHECK(bpnn::Table(row("1", ',', bpnn::max_columns), "wide").columns() == bpnn::max_columns);
}

TEST_CASE("options settle what is ambiguous") {
  CHECK(all_numbers("a,b\n\"1,234\",5\n", {.decimal = ','}) == std::vector{1.234, 5.0});
  CHECK(all_numbers("a\n1,5\n2,25\n", {.separator = ';'}) == std::vector{1.5, 2.25});
  CHECK(all_numbers("x|2020\n1|2\n", {.separator = '|', .header = true}) == std::vector{1.0, 2.0});
  CHECK(all_numbers("7 8 9\n1 2\n", {.skip_lines = 1}) == std::vector{1.0, 2.0});
  CHECK(all_numbers("a,b\n\"1,234\",5\n", {.decimal = '.'}) == std::vector{1234.0, 5.0});
  CHECK(all_numbers("a;b\n1.234,5;15.000\n") == std::vector{1234.5, 15000.0});
  CHECK_REFUSES("decimal", table_of("1\n", {.decimal = ';'}));
}

TEST_CASE("tables read alike as R, NumPy, pandas and spreadsheets write them") {
  for (const char* const content :
       {"\"a\" \"b\"\n\"1\" 0.071 -1200\n\"7\" 0.5 0\n", "a\tb\n1\t0.071\t-1200\n2\t0.5\t0\n",
        "\"a\",\"b\"\n\"Fiat 128\",0.071,-1200\n\"Valiant\",0.5,0\n",
        "# a b\n7.1e-02 -1.2e+03\n5.0e-01 0.0e+00\n# end of run\n",
        "# run 3, by hand\n#\n# a,b\n0.071,-1200\n# 9,9\n0.5,0\n", "# a, b\n0.071 -1200\n0.5 0\n",
        "# a b\n0.071;-1200\n0.5;0\n", "# my data\na,b\n0.071,-1200\n0.5,0\n",
        "sep=|\na|b\n0.071|-1200\n0.5|0\n", "\"sep=:\"\na:b\n0.071:-1200\n0.5:0\n",
        "a,b\n-,-\n0.071,1200-\n0.5,0\n", "a | b\n0.071 | -1200\n0.5 | 0\n",
        "a,b\n-,kg\n0.071,-1200\n0.5,0\n", "a\tb\n[1/s]\t\n0.071\t-1200\n0.5\t0\n",
        "a,b\n7.1%,\"-$1,200\"\n50%,$0 \n", "a,b\n7.10E+00%,\" $(1,200.00)\"\n0.5, $-   \n",
        "a;b\n7,1 %;-1.200 €\n50\u00A0%;0,00 €\n"}) {
    CAPTURE(std::string(content));
    CHECK(table_of(content).names() == Texts{"a", "b"});
    CHECK(gap(all_numbers(content), std::vector<double>{0.071, -1200, 0.5, 0}) < 1e-16);
  }
}

TEST_CASE("the numbered header of pandas is told from a row of data") {
  CHECK(table_of(",0,1\n0,5,6\n1,7,8\n").names() == Texts{"", "0", "1"});
  CHECK(table_of("0,1,2\n1.5,2.0,3\n2.5,1.0,4\n").names() == Texts{"0", "1", "2"});
  CHECK(table_of("0,1,y\n1,2,3\n2,1,4\n").names() == Texts{"0", "1", "y"});
  CHECK_FALSE(table_of("0,1\n0.5,1.65\n1,2.72\n").has_header());
  CHECK_FALSE(table_of("0,1,2\n1,1,3\n2,1,4\n").has_header());
  CHECK_FALSE(table_of(",0,1\n0,5,6\n", {.header = false}).has_header());
}

TEST_CASE("a number sign that is a name or a cell is no comment") {
  CHECK(table_of("# a b\n1 2 3\n2 4 5\n").names() == Texts{"#", "a", "b"});
  CHECK(table_of("# of rooms,y\n1,2\n").names() == Texts{"# of rooms", "y"});
  CHECK(table_of("# rooms,y\n1,2\n").find("# rooms") == 0);
  CHECK(table_of("a,b\n1,2\n#N/A,3\n4,5\n").rows() == 3);
  CHECK(table_of("tag,b\n# 1,2\n# 2,3\n").rows() == 2);
}

TEST_CASE("empty rows are not counted, but their lines are known") {
  using Lines = std::vector<std::size_t>;
  CHECK(table_of("Log,\n,\na,b\n,\n1,2\n\n3,4\n,\n\n").empty_lines() == Lines{4, 8});
  CHECK(table_of("a\n1\n\n3\n\"\"\n\n").empty_lines() == Lines{3, 5});
}
