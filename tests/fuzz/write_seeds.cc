// write_seeds FOLDER: writes the inputs that each fuzzer starts from, into FOLDER/<fuzzer>.

#include "absl/strings/str_cat.h"
#include "services/base/files.h"
#include "tests/fuzz/listing.h"
#include "tests/fuzz/oracles.h"
#include "tests/fuzz/package_seeds.h"
#include "tests/schema/schemas.h"
#include "tests/support/support.h"

namespace juiz::schema {
namespace {

void WriteSeeds(const std::filesystem::path& folder) {
  int count = 0;
  const auto write = [&](const char* fuzzer, const std::string& bytes) {
    Must(WriteFile(folder / fuzzer / absl::StrCat("seed-", count++), bytes));
  };
  for (size_t i = 0; i < Examples().size(); ++i) {
    const std::string choice(1, static_cast<char>(i));
    write("parser", choice + Examples()[i].text);
    write("proto", absl::StrCat(InputProto(Examples()[i].body), "|||", Examples()[i].text));
    write("printer", choice + Must(ParseText(ExampleSchema(i).input(), Examples()[i].text)));
  }
  for (const char* condition :
       {"count_distinct(e.a) <= n && count_distinct(i in 1..#w: w[i..#w]) > 1",
        "all(i in 1..n: reaches(e, 1, i))", "matches(w, '(ab?)+') && all(c in w: c - 'a' < n)"}) {
    const std::string body = absl::StrCat(
        R"(<<"n #e w", "e">> int32 n = 1; string w = 2; message Edge { <<"a b">> int32 a = 1; int32 b = 2; }
           repeated Edge e = 3 [{graph: {nodes: "n" from: "a" to: "b" pseudoforest: true}}]; require = ")",
        condition, "\";");
    write("proto", absl::StrCat(InputProto(body), "|||3 2 aba\n1 2\n3 2\n"));
  }
  for (const char* text : {"min(n, 1e9) - max(#a.b, -0.5) * abs(c) % 2 ^ floor(d / 3)",
                           "sum(#a.b) <= 10 && !(a == b) || sum(c) != 1 + (d > 2)"}) {
    write("expression", text);
  }
  for (const char* text :
       {"#q #q.v;q|v|2 1\n3\n4\n", "#g #g[];g[];n u||1 2\nab\n5 0 1\n",
        "#q q... p|n'-'w|1 2-a 3-b\n", "'T'@':' q[]|#w w x;#v;v;|T1: 1 a 0.5\n1\n-7\n",
        "#v #u;v u;p|n;g[]|0 1\n1\n2\na\n"}) {
    write("layout", text);
  }
  for (const char* text : kPackageSeeds) write("package", text);
  for (const char* listing : {"\na/\na/1.in\na/1.out\nb>a\nc/2.in=a/1.in\nc/2.ans>../a/1.out\n",
                              "\ninput/in1.txt\noutput/out1.txt\n01\n01.a\nx>../y\n__MACOSX/z\n",
                              "\np/problem.yaml\np/data/secret/1.in>2.in\np/readme.md>/none\n"}) {
    write("archive", listing);
    write("archive", PackListing(listing, "zip", ""));
    for (const char* filter : {"", "gzip", "bzip2", "xz", "zstd"}) {
      write("archive", PackListing(listing, "gnutar", filter));
    }
  }
}

}  // namespace
}  // namespace juiz::schema

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  juiz::schema::WriteSeeds(argv[1]);
}
