#pragma once

#include <bpnn/bpnn.hpp>
#include <iostream>

#include "shell.hpp"

/// What the code in the manual takes for granted: some data, and a folder to write in.
struct DocScene {
  DocScene() {
    std::filesystem::current_path(folder.path());
    folder.write("pytorch.json", contents(BPNN_SOURCE "/tests/formats/pytorch.json"));
    // The tutorial's table. Fitting all of it would take too long in an unoptimised test.
    const std::string adhesive = contents(BPNN_SOURCE "/examples/tables/adhesive.csv");
    folder.write("adhesive.csv", adhesive.substr(0, adhesive.find("B113")));
    folder.write("data.csv", "load;heat;strain\n1;20;0,5\n2;25;1,1\n3;21;1,4\n4;28;2,2\n");
  }
  ~DocScene() { std::filesystem::current_path(BPNN_BUILD); }
  DocScene(const DocScene&) = delete;
  DocScene& operator=(const DocScene&) = delete;

  Folder folder;
  xt::xarray<double> X{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0.5, 0.5}, {0.2, 0.9}};
  xt::xarray<double> Y{0, 1, 1, 0, 0.5, 0.7};
};
