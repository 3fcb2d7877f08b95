#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "services/base/child.h"
#include "services/base/digest.h"
#include "services/base/fd.h"
#include "services/base/text.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

TEST(Printable, KeepsTextAndEscapesTheRest) {
  EXPECT_EQ(Printable("ação 日本"), "ação 日本");
  EXPECT_EQ(Printable("\x1b[2J\n"), "\\x1b[2J\\x0a");
  EXPECT_EQ(Printable("a\xe7\xe3o"), "a\\xe7\\xe3o");
  EXPECT_EQ(Printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(Printable(std::string("a\0b", 3)), "a\\x00b");
  EXPECT_EQ(PrintableLines("a\tb\n\r"), "a\tb\n\\x0d");
  EXPECT_EQ(Quoted("abcdef", 3), "\"abc...\"");
}

TEST(NaturalLess, OrdersNumbersByValue) {
  std::vector<std::string> names = {"t10", "t010b", "t9", "t2/1", "s", "t02"};
  std::ranges::sort(names, NaturalLess);
  EXPECT_THAT(names, testing::ElementsAre("s", "t02", "t2/1", "t9", "t10", "t010b"));
}

TEST(Digest, IsSha256) {
  EXPECT_EQ(Digest("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(SealedFile, CanBeReadButNotWritten) {
  const Fd file = Must(MakeSealedFile("fixed"));
  EXPECT_FALSE(WriteAll(file.get(), "x").ok());
  EXPECT_EQ(Must(ReadToEnd(file.get())), "fixed");
}

TEST(Child, GetsItsDescriptorsAndReportsItsExit) {
  const Fd input = Must(MakeSealedFile("hello"));
  Pipe output = Must(MakePipe());
  Child child = Must(Child::Spawn({.argv = {"sh", "-c", "cat <&3; exit 7"},
                                   .descriptors = {-1, output.write.get(), -1, input.get()}}));
  output.write.Close();
  EXPECT_EQ(Must(ReadToEnd(output.read.get())), "hello");
  EXPECT_EQ(WEXITSTATUS(*child.Wait()), 7);
}

TEST(Child, DoesNotOutliveItsOwner) {
  pid_t pid = 0;
  {
    Child child = Must(Child::Spawn({.argv = {"sleep", "60"}}));
    pid = child.pid();
    EXPECT_FALSE(child.Wait(absl::Milliseconds(5)));
  }
  EXPECT_NE(kill(pid, 0), 0);
}

}  // namespace
}  // namespace juiz
