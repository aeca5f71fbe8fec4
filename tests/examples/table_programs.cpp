#include <fcntl.h>
#include <unistd.h>

#include <bpnn/io/table.hpp>

#include "../support/shell.hpp"

namespace {

/// y is 2 * a, plus 10 for oak. `seventh` replaces the target on line 8.
std::string timber(const std::string& seventh = "22") {
  std::string content = "Id,name,A,wood,Y\n";
  for (int i = 0; i < 40; ++i) {
    const int a = i * 7 % 18;
    content += std::to_string(i + 1) + ",plank" + std::to_string(i) + ',' + std::to_string(a) +
               (i % 2 == 0 ? ",oak," : ",pine,") +
               (i == 6 ? seventh : std::to_string(2 * a + (i % 2 == 0 ? 10 : 0))) + '\n';
  }
  return content;
}

const std::string quick_fit = "fit_table data.csv --target y --layers 0 --no-plots";

}  // namespace

TEST_CASE("the sample table goes to a model, to predictions, to plots and to C") {
  const Folder folder;
  const std::string table = "'" BPNN_SOURCE "/examples/tables/adhesive.csv'";
  const Outcome fit =
      folder.succeed("fit_table " + table + " --target strength --export-c model.h --float");
  CHECK(fit.out.starts_with("held-out RMSE "));
  CHECK(fit.number("held-out RMSE ") < fit.number("linear fit ") / 3);
  CHECK(contains(fit.out, "bytes of flash"));
  CHECK((contains(fit.out, "gnuplot is not installed") ||
         contents(folder / "model_plots.png").starts_with("\x89PNG")));
  CHECK(bpnn::Table(folder.succeed("predict_table model.json " + table).out, "out").rows() == 160);
  folder.succeed(BPNN_C_COMPILER " -x c -std=c99 -fsyntax-only model.h");
}

TEST_CASE("an integer header takes whole numbers as they are, and a refused one keeps the model") {
  const Folder folder;
  folder.write("data.csv", timber());
  CHECK(contains(folder.succeed(quick_fit + " --export-c m.h --name m --integer").out,
                 "it differs from the model by up to"));
  folder.write("main.c", R"(#include <stdio.h>
      #include "m.h"
      int main(void) {
        int32_t x[m_INPUTS] = {0}, y[m_OUTPUTS];
        x[m_INPUT_A] = 7;
        x[m_INPUT_wood_oak] = 1;
        m_predict(x, y);
        printf("y=%lde%d", (long)y[0], m_output_exponent(0));
        return m_input_exponent(m_INPUT_A);
      })");
  CHECK(std::abs(folder.succeed(BPNN_C_COMPILER " main.c -o program && ./program").number("y=") -
                 24) < 0.05);

  std::string far = "a,y\n";
  for (int i = 0; i < 40; ++i) {
    far +=
        "1000000000" + std::to_string(10 + i * 7 % 18) + ".5," + std::to_string(i * 7 % 18) + '\n';
  }
  folder.write("data.csv", far);
  const Outcome refused = folder.run(quick_fit + " --output far.json --export-c far.h --integer");
  CHECK(refused.status == 1);
  CHECK(contains(refused.errors, "the model is saved, but far.h was not written"));
  CHECK(contains(refused.errors, "subtract a constant"));
  CHECK(std::filesystem::exists(folder / "far.json"));
  CHECK_FALSE(std::filesystem::exists(folder / "far.h"));
}

TEST_CASE("fit_table says what it decided, and predict_table answers every row") {
  const Folder folder;
  folder.write("data.csv", timber("2200") + "41,plank,3,Oak,16\n42,plank,3,oak,\n");
  folder.write("test.csv", "y,wood,a\n17,oak,2\n2,pine,2.5\n");
  const Outcome fit = folder.succeed(
      "fit_table data.csv --target y --drop-outliers --layers 0 --test test.csv --no-plots");
  CHECK(contains(fit.out, "\"Id\": it looks like a row number"));
  CHECK(contains(fit.out, "line 8 (2200)"));
  CHECK(contains(fit.out, "\"Oak\" as \"oak\""));
  CHECK(contains(fit.out, "1 row without a target"));
  CHECK(fit.number("held-out RMSE ") < 0.1);
  CHECK(std::abs(fit.number("test.csv:\nY: RMSE ") - 3) < 0.1);

  folder.write("new.csv", "WOOD;note;a\noak;x;2,5\npine;x;99\n;;\nelm;x;1\noak;x;NA\n");
  const Outcome run = folder.succeed("predict_table model.json new.csv");
  const bpnn::Table out(run.out, "out");
  REQUIRE(out.rows() == 5);
  CHECK(out.names() ==
        std::vector<std::string>{"Y", "Y lower", "Y upper", "outside range", "message"});
  CHECK(std::abs(out.number(0, 0) - 15) < 0.1);
  CHECK(out.text(0, 3) == "no");
  CHECK(out.text(1, 3) == "yes");
  CHECK(contains(out.text(1, 4), "\"A\" is 99"));
  CHECK(std::isfinite(out.number(2, 0) + out.number(3, 0) + out.number(4, 0)));
  CHECK(contains(out.text(3, 4), "unseen category \"elm\""));
  CHECK(contains(run.errors, "line 6: \"A\" is missing"));

  folder.write("short.csv", "a,b\n1,2\n");
  const Outcome lacking = folder.run("predict_table model.json short.csv");
  CHECK(lacking.status == 1);
  CHECK(lacking.out.empty());
  CHECK(contains(lacking.errors, "no column is named \"wood\""));
}

TEST_CASE("fit_table constrains a column, and adapts a saved model to new rows") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.succeed(
      "fit_table data.csv --target 5 --decreasing 3 --layers 4 --no-plots --output falling.json");
  folder.write("new.csv", "a,wood\n1,oak\n16,oak\n");
  const bpnn::Table falling(folder.succeed("predict_table falling.json new.csv").out, "out");
  CHECK(falling.number(1, 0) <= falling.number(0, 0));

  folder.succeed("fit_table data.csv --target y --layers 0 --no-plots");
  std::string drifted = "y,a,wood\n";
  for (int a = 0; a < 16; ++a) {
    drifted += std::to_string(2 * a + 110) + ',' + std::to_string(a) + ",oak\n";
  }
  folder.write("drifted.csv", drifted);
  CHECK(contains(folder.run("fit_table drifted.csv --from model.json").errors, "would replace"));
  folder.succeed("fit_table drifted.csv --from model.json --output unit.json --no-plots");
  const bpnn::Table adapted(folder.succeed("predict_table unit.json new.csv").out, "out");
  CHECK(std::abs(adapted.number(0, 0) - 112) < 0.5);
}

TEST_CASE("fit_table takes bounds, and is told of a series") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.write("new.csv", "a,wood\n-9,pine\n99,oak\n");
  folder.succeed(quick_fit + " --bounds -1.5: --series yes");
  const bpnn::Table out(folder.succeed("predict_table model.json new.csv").out, "out");
  CHECK(out.number(0, 0) == -1.5);
  CHECK(out.number(1, 0) > 200);
  CHECK(contains(folder.run(quick_fit + " --bounds 0,1").errors, "expected LOW:HIGH"));
  CHECK(contains(folder.run(quick_fit + " --series true").errors, "expected yes or no"));
}

TEST_CASE("the programs take an encoding, gaps and dates, copy columns, and tell their version") {
  const Folder folder;
  std::string content =
      "id,day,t \xB0"
      "C,y\n";
  for (int i = 0; i < 48; ++i) {
    content += "=n" + std::to_string(i) + ',' + std::to_string(1 + i * 5 % 12) + "/0" +
               std::to_string(1 + i % 4) + "/2024," + std::to_string(i == 3 ? -200 : i % 9) + ',' +
               std::to_string(i % 9) + '\n';
  }
  folder.write("data.csv", content + ",,,\n");
  const std::string fit =
      "fit_table data.csv --target y --layers 0 --encoding windows-1252 --missing -200 --time day";
  CHECK(contains(folder.run(fit + " 2>&1").out, "--date-order"));
  const std::string said = folder.succeed(fit + " --date-order day-first").out;
  CHECK(contains(said, "for later rows"));
  CHECK(contains(said, "from 2024-01-01 to 2024-04-12"));
  CHECK(contains(said, "missing in \"t °C\" (1 row)"));
  CHECK((contains(said, "gnuplot is not installed") || contains(said, "drew model_plots.png")));
  const bpnn::Table out(
      folder.succeed("predict_table model.json data.csv --encoding windows-1252 --copy ID --copy 3")
          .out,
      "out");
  REQUIRE(out.rows() == 49);
  CHECK(out.names()[0] == "id");
  CHECK(out.text(5, 0) == "'=n5");
  CHECK(out.number(5, 1) == 5);
  CHECK(out.text(48, 0).empty());
  CHECK(folder.succeed("fit_table --version").out.starts_with("bpnn 0."));
  CHECK(folder.succeed("predict_table --version").out.starts_with("bpnn 0."));
}

TEST_CASE("labels stay text, and signed labels stay numbers") {
  const Folder folder;
  std::string content = "x,`touch ran`'; system('touch ran') #\n";
  for (int i = 0; i < 27; ++i) {
    content += std::to_string(i * 2) + (i < 9    ? ",=1+1\n"
                                        : i < 18 ? ",\"'\nsystem \"\"touch ran\"\" %s\"\n"
                                                 : ",-1\n");
  }
  folder.write("data.csv", content);
  const Outcome fit = folder.succeed("fit_table data.csv --target 2 --held-out folds.csv");
  CHECK_FALSE(std::filesystem::exists(folder / "ran"));
  CHECK_FALSE(contains(fit.out, "gnuplot failed"));
  CHECK(contains(contents(folder / "folds.csv"), "\n2,\"'=1+1\",\"'=1+1\","));
  const bpnn::Table out(folder.succeed("predict_table model.json data.csv").out, "out");
  CHECK(out.text(0, 0) == "'=1+1");
  CHECK(out.text(26, 0) == "-1");
  CHECK(out.number(0, out.find("probability of =1+1")) > 0.9);

  const bpnn::Table folds = bpnn::read_table(folder / "folds.csv");
  REQUIRE(folds.columns() == 6);
  CHECK(std::equal(folds.names().begin() + 3, folds.names().end(), out.names().begin() + 1));
  CHECK(folds.number(0, 3) + folds.number(0, 4) + folds.number(0, 5) == doctest::Approx(1));
  CHECK(folds.number(0, folds.find("probability of =1+1")) > 0.5);
}

TEST_CASE("fit_table overwrites only what the user named or what it made itself") {
  const Folder folder;
  folder.write("data.csv", timber());
  const std::string fit = "fit_table data.csv --target y --layers 0";
  for (const char* const name : {"model.json", "model_held_out.csv", "model_plots.png"}) {
    folder.write(name, "mine");
  }
  CHECK(contains(folder.run(fit).errors, "not a bpnn model"));
  CHECK(contents(folder / "model.json") == "mine");
  CHECK(contains(folder.succeed(fit + " --output model.json").out, "did not draw it"));
  CHECK(contents(folder / "model_held_out.csv") + contents(folder / "model_plots.png") ==
        "minemine");

  std::filesystem::remove(folder / "model_plots.png");
  folder.succeed(fit);
  CHECK_FALSE(contains(folder.succeed(fit).out, "did not draw it"));
}

TEST_CASE("fit_table fails with a message before it fits, and replaces nothing") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.write("typo.csv", timber("2z"));
  folder.write("huge.csv", "a,y\n1e200,1\n2e200,2\n4e200,3\n3e200,4\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"data.csv", "--target"},
           {"absent.csv --target y", "absent.csv"},
           {"data.csv --target z", "no column is named"},
           {"data.csv --target 9", "from 1 to 5"},
           {"data.csv --target name", "neither numbers nor a few classes"},
           {"typo.csv --target y", "line 8, column 5"},
           {"data.csv --target y --test huge.csv", "no column is named \"wood\""},
           {"data.csv --target y --export-c m.h --name 2x", "name: expected"},
           {"huge.csv --target y --export-c m.h --float", "float"},
           {"data.csv --target y --export-c absent/m.h", "no folder"},
           {"data.csv --target y --output ./data.csv", "would replace"}}) {
    const Outcome run = folder.run("fit_table " + arguments);
    CHECK(run.status == 1);
    CHECK(run.out.empty());
    CAPTURE(run.errors);
    CHECK(contains(run.errors, cause));
  }
  CHECK(contents(folder / "data.csv") == timber());
  CHECK_FALSE(std::filesystem::exists(folder / "model.json"));
}

TEST_CASE("fit_table keeps the model when nobody reads its summary, and says that it failed") {
  const Folder folder;
  folder.write("data.csv", timber());
  // The reader of the pipe has gone before the program starts.
  const std::string unread = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; ";
  for (const char* const output : {" >&4", " --held-out /dev/stdout >&4", " >&-"}) {
    CHECK(folder.run(unread + quick_fit + output).status != 0);
    CHECK(std::filesystem::remove(folder / "model.json"));
  }
  CHECK(contains(folder.run(quick_fit + " >&-").errors, "the model is saved, but"));
}

TEST_CASE("fit_table adds to a log, and draws no plots beside a stream") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.write("log", "earlier\n");
  folder.succeed(quick_fit + " --held-out /dev/stdout >> log");
  CHECK(contents(folder / "log").starts_with("earlier\n\"line\","));
  CHECK(contains(contents(folder / "log"), "\nheld-out RMSE "));

  const Outcome run = folder.succeed(
      "fit_table data.csv --target y --layers 0 --output /dev/fd/3 --held-out /dev/fd/3 "
      "3>/dev/null");
  CHECK(contains(run.out, "drew no plots: they go beside the model"));
}

TEST_CASE("both programs read standard input and pipes") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.succeed(quick_fit);
  const std::string expected = folder.succeed("predict_table model.json data.csv").out;
  for (const std::string table : {"-", "/dev/stdin"}) {
    folder.succeed("cat data.csv | fit_table --target y --layers 0 --no-plots " + table);
    CHECK(folder.succeed("cat data.csv | predict_table model.json " + table).out == expected);
  }
  CHECK(folder.succeed("predict_table - data.csv < model.json").out == expected);
  CHECK(contains(folder.run("true | predict_table model.json -").errors, "standard input: "));
  CHECK(contains(folder.run("fit_table - --target y --test - < data.csv").errors, "only once"));
  CHECK(contains(folder.run("fit_table - --target y --output data.csv < data.csv").errors,
                 "would replace standard input"));
}

TEST_CASE("predict_table streams a long table, and says if its output is incomplete") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.succeed(quick_fit);
  std::string content = "id,a,wood,note\n";
  for (int i = 0; i < 5000; ++i) {  // 25 MB, which is more than it reads ahead
    content += std::to_string(i) + ",1," + (i % 100 == 0 ? "elm," : "oak,") +
               std::string(5000, 'x') + '\n';
  }
  folder.write("long.csv", content);
  const Outcome one = folder.succeed("predict_table model.json long.csv --copy id --threads 1");
  const Outcome many =
      folder.succeed("cat long.csv | predict_table model.json - --copy id --threads 3");
  CHECK(many.out == one.out);
  CHECK(many.errors == one.errors);
  CHECK(contains(one.errors, "50 rows have a message"));
  const bpnn::Table out(one.out, "out");
  REQUIRE(out.rows() == 5000);
  CHECK(out.number(4999, 0) == 4999);

  folder.write("long.csv", content + "1,2\n");
  const Outcome broken = folder.run("predict_table model.json long.csv --copy id");
  CHECK(broken.status == 1);
  CHECK(one.out.starts_with(broken.out));
  CHECK(contains(broken.errors, "the output is incomplete"));
  CHECK(contains(broken.errors, "line 5002, column 3"));
}

TEST_CASE("only a terminal is shown progress") {
  const Folder folder;
  folder.write("data.csv", timber());
  const std::string both = quick_fit + " && predict_table model.json data.csv";
  CHECK(folder.succeed(both).errors.empty());

  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0));
  const std::string terminal = ptsname(screen);
  const int kept_open = open(terminal.c_str(), O_WRONLY | O_NOCTTY);
  folder.succeed("exec 2>" + terminal + "; " + both + " && echo end >&2");
  std::string shown;
  for (char letter = 0; !shown.ends_with("end") && read(screen, &letter, 1) == 1;) {
    shown += letter;
  }
  close(kept_open);
  close(screen);
  for (const char* const part : {"reading the table", "preparing", "] 100%", "predicting"}) {
    CHECK(contains(shown, part));
  }
}

#ifdef __linux__
TEST_CASE("fit_table saves to a file that is mounted, as in a container") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.write("outside", "old");
  folder.write("inside", "hidden");
  const std::string mounted = "unshare -rm sh -c 'mount --bind outside inside && ";
  if (folder.run(mounted + "true'").status != 0) {
    MESSAGE("skipped: this user may not mount");
    return;
  }
  folder.succeed(mounted + quick_fit + " --output inside'");
  folder.succeed("predict_table outside data.csv");
}

TEST_CASE("running out of memory is said in plain words") {
  const Folder folder;
  std::filesystem::resize_file(folder.write("data.csv", ""), bpnn::max_table_bytes);  // a hole
  const Outcome run = folder.run("ulimit -v 1500000; OPENBLAS_NUM_THREADS=1 " + quick_fit);
  CHECK(run.status == 1);
  CHECK(contains(run.errors, "ran out of memory; give it more"));
}
#endif

TEST_CASE("predict_table adds the columns that moved each prediction most") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.succeed(quick_fit);
  folder.write("new.csv", "A,wood\n8,oak\n8,pine\n0,oak\n,oak\n");
  const bpnn::Table out(folder.succeed("predict_table model.json new.csv --explain 5").out, "out");
  REQUIRE(out.rows() == 4);
  CHECK(out.names().back() == "reason 2 adds");
  const auto number = [&](std::size_t row, const char* name) {
    return out.text(row, out.find(name)).empty() ? 0 : out.number(row, out.find(name));
  };
  for (std::size_t row = 0; row < out.rows(); ++row) {
    CHECK(number(row, "typical") + number(row, "reason 1 adds") + number(row, "reason 2 adds") ==
          doctest::Approx(number(row, "Y")));
    CHECK(std::abs(number(row, "reason 1 adds")) >= std::abs(number(row, "reason 2 adds")));
  }
  CHECK(out.text(2, out.find("reason 1")) == "A");
  CHECK(out.text(2, out.find("explained")) == "Y");
}
