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

}  // namespace

TEST_CASE("the sample table goes to a model, to predictions and to C") {
  const Folder folder;
  const std::string table = "'" BPNN_SOURCE "/examples/tables/adhesive.csv'";
  const Outcome fit =
      folder.succeed("fit_table " + table + " --target strength --export-c model.h --float");
  CHECK(fit.number("held-out RMSE ") < fit.number("linear fit ") / 3);
  CHECK(bpnn::Table(folder.succeed("predict_table model.json " + table).out, "out").rows() == 160);
  folder.succeed(BPNN_C_COMPILER " -x c -std=c99 -fsyntax-only model.h");
}

TEST_CASE("fit_table says what it leaves out, and predict_table matches columns by name") {
  const Folder folder;
  folder.write("data.csv", timber("2200") + "41,plank,?,Oak,3\n");
  const Outcome fit = folder.succeed("fit_table data.csv --target y --time-budget 60");
  CHECK(contains(fit.errors, "\"Id\": it looks like a row number"));
  CHECK(contains(fit.errors, "\"name\": it looks like a name"));
  CHECK(contains(fit.errors, "line 42: \"A\" is missing"));
  CHECK(contains(fit.errors, "line 8: \"Y\" is 2200, far beyond the rest"));
  CHECK(contains(fit.errors, "both \"Oak\" and \"oak\""));
  CHECK(fit.number("held-out RMSE ") < 0.1);

  folder.write("new.csv", "WOOD;note;a\noak;x;2,5\npine;x;99\nelm;x;1\noak;x;NA\n");
  const Outcome run = folder.succeed("predict_table model.json new.csv");
  const bpnn::Table out(run.out, "out");
  REQUIRE(out.rows() == 4);
  CHECK(std::abs(out.number(0, out.find("Y")) - 15) < 0.1);
  CHECK(out.number(0, out.find("Y lower")) < out.number(0, out.find("Y upper")));
  CHECK(out.text(0, out.find("outside range")) == "no");
  CHECK(out.text(1, out.find("outside range")) == "yes");
  CHECK(std::isnan(out.number(2, 0)));
  CHECK(contains(out.text(2, out.find("message")), "unseen category \"elm\""));
  CHECK(contains(run.errors, "line 5: \"A\" is missing"));

  folder.write("short.csv", "a,b\n1,2\n");
  const Outcome lacking = folder.run("predict_table model.json short.csv");
  CHECK(lacking.status == 1);
  CHECK(lacking.out.empty());
  CHECK(contains(lacking.errors, "no column is named \"wood\""));
}

TEST_CASE("fit_table points to a row that disagrees with the others") {
  const Folder folder;
  folder.write("data.csv", timber("40"));
  CHECK(contains(folder.succeed("fit_table data.csv --target 5 --drop 1 --drop name").errors,
                 "line 8: \"Y\" is 40, but the other rows suggest 2"));
}

TEST_CASE("a text target gives a classifier, whose labels stay text") {
  const Folder folder;
  std::string content = "x,`touch ran`'; system('touch ran') #\n";
  for (int i = 0; i < 18; ++i) {
    content += std::to_string(i * 2) + (i < 9 ? ",=1+1\n" : ",\"'\nsystem \"\"touch ran\"\"\"\n");
  }
  folder.write("data.csv", content);
  folder.succeed("fit_table data.csv --target 2");
  CHECK_FALSE(std::filesystem::exists(folder / "ran"));
  CHECK(contains(contents(folder / "model_held_out.csv"), "\n\"'=1+1\","));
  const bpnn::Table out(folder.succeed("predict_table model.json data.csv").out, "out");
  CHECK(out.text(0, 0) == "'=1+1");
  CHECK(out.number(0, out.find("probability of =1+1")) > 0.9);
}

TEST_CASE("fit_table fails with a message, and replaces nothing") {
  const Folder folder;
  folder.write("data.csv", timber());
  folder.write("typo.csv", timber("2z"));
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"data.csv", "--target"},
           {"absent.csv --target y", "absent.csv"},
           {"data.csv --target z", "no column is named"},
           {"data.csv --target 9", "from 1 to 5"},
           {"data.csv --target name", "neither numbers nor a few classes"},
           {"typo.csv --target y", "line 8, column 5"},
           {"data.csv --target y --output absent/model.json", "no folder"},
           {"data.csv --target y --output ./data.csv", "would replace"}}) {
    const Outcome run = folder.run("fit_table " + arguments);
    CHECK(run.status == 1);
    CAPTURE(run.errors);
    CHECK(contains(run.errors, cause));
  }
  CHECK(contents(folder / "data.csv") == timber());
  CHECK_FALSE(std::filesystem::exists(folder / "model.json"));
}
