#include <sstream>

#include "made_up.hpp"

namespace {

/// The sum of all inputs, so that a misread cell shows.
bpnn::Model summing(const std::vector<bpnn::Column>& columns) {
  const bpnn::Mlp::Layer ones{
      xt::ones<double>({std::size_t{1}, bpnn::detail::input_count(columns)}),
      xt::zeros<double>({1}), bpnn::Linear{}};
  return bpnn::Model(bpnn::Mlp{{ones}}).with_names({columns, {"y"}});
}

const bpnn::Model& of_numbers() {
  static const bpnn::Model model = summing({{"a"}});
  return model;
}

const bpnn::Model& of_dates() {
  static const bpnn::Model model = summing({{.name = "a", .kind = bpnn::Column::Kind::date}});
  return model;
}

/// More rows than the reader takes to find the layout.
std::string lines(const std::string& line, int count = 1200) {
  std::string all;
  for (int i = 0; i < count; ++i) {
    all += line;
  }
  return all;
}

std::string described(const bpnn::Table& table, const bpnn::Predictions& all) {
  std::string result;
  for (std::size_t r = 0, row = 0; r < all.rows(); ++r) {
    const bool is_filled = row < table.rows() && table.line(row) == all.lines[r];
    result += csv_line(all.lines[r], is_filled ? table.written(row++, 0) : "", all.values(r, 0),
                       all.messages[r]);
  }
  for (const std::string& note : table.notes()) {
    result += note;
  }
  return result;
}

/// The result, or else the error.
std::string streamed(const bpnn::Model& model, const std::string& content,
                     const bpnn::StreamOptions& options, std::size_t* blocks = nullptr) try {
  std::istringstream in(content);
  std::string result;
  const auto handle = [&](const bpnn::Table& table, const bpnn::Predictions& all) {
    return [&, part = described(table, all)] {
      result += part;
      if (blocks != nullptr) {
        ++*blocks;
      }
    };
  };
  bpnn::predict_stream(model, in, handle, options, "data.csv");
  return result;
} catch (const bpnn::FileError& error) {
  return error.what();
}

std::string whole(const bpnn::Model& model, const std::string& content,
                  const bpnn::TableOptions& options) try {
  const bpnn::Table table = table_of(content, options);
  return described(table, bpnn::predict(model, table));
} catch (const bpnn::FileError& error) {
  return error.what();
}

void check_any_blocks(const std::string& content, const std::string& expected_part,
                      const bpnn::TableOptions& reading = {},
                      const bpnn::Model& model = of_numbers()) {
  CAPTURE(expected_part);
  const std::string expected = whole(model, content, reading);
  CHECK(contains(expected, expected_part));
  for (const std::size_t bytes : {1, 7, 1000, 1'000'000}) {
    CAPTURE(bytes);
    CHECK(streamed(model, content,
                   {.table = reading,
                    .threads = bytes == 1000 ? 3U : 1U,
                    .block_bytes = bytes,
                    .blocks_ahead = content.size()}) == expected);
  }
}

}  // namespace

TEST_CASE("blocks of any size give what the whole table gives") {
  const std::string top = "note,a\n" + lines("x,1\n");
  check_any_blocks(top + lines("\"two\r\nlines, \"\"é\"\"\",2.5\r\n,\r\ny,3o\r", 20), "\"é\",2.5");
  check_any_blocks("\xEF\xBB\xBFskipped\n# made today\nA title\n" + top + "# more\nz,4", "titles",
                   {.skip_lines = 1});
  check_any_blocks(top + "Total,1200\n,\n\n# end\n", "totals on line 1202");
  check_any_blocks("note,a\nTotal,1\n" + lines("x,1\n") + "Total,5\n", "1203,Total,5");
  check_any_blocks("a\n" + lines("1\n") + "\n\n2\n" + lines("\n", 30), "1203,,");
  check_any_blocks("note;a\n" + lines("x;1.234\n") + "x;1.234,5\n", "2,x,1234,");
  check_any_blocks("note,a\n" + lines("x,none of these\n") + "x,1\n", "unreadable number");
  check_any_blocks("note,a\n" + lines("x,01/02/1970\n") + "x,13/02/1970\n", "2,x,31,", {},
                   of_dates());
}

TEST_CASE("a letter may be split between blocks") {
  std::string content = "\xFF\xFE";
  for (const char16_t unit : u"note,a\r\n" + std::u16string(3000, u'\n')) {
    content += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
  }
  content +=
      lines(std::string("\x3D\xD8\x00\xDE,\0"
                        "7\0\r\0\n\0",
                        12));
  check_any_blocks(content, "4201,\xF0\x9F\x98\x80,7", {.encoding = "utf-16"});
  check_any_blocks(content + '\x3D', "line 4202: this is not utf-16", {.encoding = "utf-16"});
}

TEST_CASE("an error in a late block is that of the whole table") {
  const std::string top = "note,a\n" + lines("x,1\n");
  check_any_blocks(top + "x,1,2\nx,1\n", "line 1202, column 3: expected 2 fields");
  check_any_blocks(top + "\"x,1\nx,1\n", "line 1202, column 1: a quote is never closed");
  check_any_blocks(top + "x\xE9,1\n", "line 1202, column 2 (in bytes)");
  check_any_blocks(top + "x,\"1,234\"\n", "line 1202, column 2: \"1,234\" may be a decimal");
  check_any_blocks("note,a\n" + lines("x,\n") + "x,word\n", "line 1202, column 2: \"word\"");
  check_any_blocks("note,a\n", "no rows of data");
  check_any_blocks("", "no rows of data");
}

TEST_CASE("the blocks before an error are handled, whatever the threads") {
  const std::string content = "note,a\n" + lines("x,1\n", 3000) + "x,1,2\n";
  std::array<std::size_t, 2> blocks{};
  for (const std::size_t i : {0, 1}) {
    const bpnn::StreamOptions options{.threads = 1 + 3 * i, .block_bytes = 100, .blocks_ahead = 2};
    CHECK(contains(streamed(of_numbers(), content, options, &blocks[i]), "line 3002"));
  }
  CHECK(blocks[0] > 50);
  CHECK(blocks[1] == blocks[0]);
}

TEST_CASE("rows beyond those read ahead may settle a format, but not overturn it") {
  const bpnn::StreamOptions hasty{.block_bytes = 100, .blocks_ahead = 1};
  const std::string late_commas = "note;a\n" + lines("x;1\n", 3000) + "x;2,5\n";
  CHECK(streamed(of_numbers(), late_commas, hasty) == whole(of_numbers(), late_commas, {}));
  CHECK(contains(
      streamed(of_numbers(), "note;a\n" + lines("x;1.5\n") + lines("x;2,5\n", 2000), hasty),
      "set the decimal mark"));
  CHECK(contains(
      streamed(of_dates(), "note,a\n" + lines("x,13/02/2020\n") + lines("x,02/13/2020\n", 3000),
               hasty),
      "--date-order"));
  CHECK_REFUSES("block_bytes", streamed(of_numbers(), "a\n1\n", {.block_bytes = 0}));
}
