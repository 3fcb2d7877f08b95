#include "client/transfer/test_sender.h"

#include <future>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "client/transfer/input_file.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

constexpr size_t kTestsInBatch = 512;

// A test's two files, read side by side.
class TestReader {
 public:
  static absl::StatusOr<TestReader> Open(const TestFiles& files) {
    JUIZ_ASSIGN_OR_RETURN(InputFile input, InputFile::Open(files.input, kMaxTestFileBytes));
    TestReader reader(std::move(input));
    if (files.answer) {
      JUIZ_ASSIGN_OR_RETURN(reader.answer_, InputFile::Open(*files.answer, kMaxTestFileBytes));
    }
    return reader;
  }

  absl::Status Read(v1::Test& piece, const Cancellation& cancellation) {
    if (!input_.ended()) JUIZ_RETURN_IF_ERROR(input_.Read(*piece.mutable_input(), cancellation));
    if (!answer_ || answer_->ended()) return absl::OkStatus();
    return answer_->Read(*piece.mutable_answer(), cancellation);
  }

  bool ended() const { return input_.ended() && (!answer_ || answer_->ended()); }

 private:
  explicit TestReader(InputFile input) : input_(std::move(input)) {}

  InputFile input_;
  std::optional<InputFile> answer_;
};

// The first of some tests, read as far as one batch takes them.
struct ReadTests {
  v1::TestBatch batch;
  // The test after those, if it is too large for a batch, and its first chunk.
  std::optional<TestReader> large;
  v1::Test first_chunk;
  bool all_usable = true;
};

absl::StatusOr<ReadTests> ReadBatch(absl::Span<const TestFiles> tests,
                                    const Cancellation& cancellation) {
  ReadTests read;
  size_t bytes = 0;
  for (const TestFiles& files : tests) {
    absl::StatusOr<TestReader> opened = TestReader::Open(files);
    v1::Test& test = *read.batch.add_tests();
    test.set_name(files.name);
    if (!files.group.empty()) test.set_group(files.group);
    if (!opened.ok()) {
      test.set_fault(Printable(opened.status().message()));
      read.all_usable = false;
      continue;
    }
    JUIZ_RETURN_IF_ERROR(opened->Read(test, cancellation));
    if (!opened->ended()) {
      read.large = *std::move(opened);
      read.first_chunk.Swap(&test);
      read.batch.mutable_tests()->RemoveLast();
      break;
    }
    bytes += test.input().size() + test.answer().size();
    if (bytes >= kChunkBytes) break;
  }
  return read;
}

// Returns whether the call is still open.
template <typename Request>
absl::StatusOr<bool> SendRead(ReadTests& read, Send<Request> send,
                              const Cancellation& cancellation) {
  Request request;
  request.mutable_batch()->Swap(&read.batch);
  bool open = request.batch().tests().empty() || send(request);
  if (!read.large) return open;
  v1::TestChunk& chunk = *request.mutable_chunk();
  chunk.mutable_test()->Swap(&read.first_chunk);
  open = open && send(request);
  while (open && !read.large->ended()) {
    chunk.mutable_test()->Clear();
    JUIZ_RETURN_IF_ERROR(read.large->Read(*chunk.mutable_test(), cancellation));
    chunk.set_last(read.large->ended());
    open = send(request);
  }
  return open;
}

}  // namespace

absl::Status CheckSendable(const std::vector<TestFiles>& tests) {
  absl::flat_hash_set<absl::string_view> groups;
  for (const TestFiles& test : tests) groups.insert(test.group);
  if (std::ssize(groups) <= kMaxGroups) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the tests are in ", groups.size(),
                                                 " folders, and may be in at most ", kMaxGroups,
                                                 "; give fewer at a time"));
}

template <typename Request>
absl::Status SendTests(const Request& start, const std::vector<TestFiles>& tests,
                       Send<Request> send, const Cancellation& cancellation, bool& all_usable) {
  if (!send(start)) return absl::OkStatus();
  // Opening small files takes longer than judging them, so another thread reads every second batch.
  std::future<absl::StatusOr<ReadTests>> ahead;
  for (size_t first = 0; first < tests.size(); first += kTestsInBatch) {
    absl::Span<const TestFiles> rest = absl::MakeSpan(tests).subspan(first, kTestsInBatch);
    auto begun = std::exchange(ahead, {});
    if (!begun.valid() && first + kTestsInBatch < tests.size()) {
      ahead = std::async(std::launch::async, ReadBatch,
                         absl::MakeSpan(tests).subspan(first + kTestsInBatch, kTestsInBatch),
                         std::cref(cancellation));
    }
    while (!rest.empty()) {
      JUIZ_ASSIGN_OR_RETURN(ReadTests read,
                            begun.valid() ? begun.get() : ReadBatch(rest, cancellation));
      rest.remove_prefix(read.batch.tests_size() + (read.large ? 1 : 0));
      all_usable &= read.all_usable;
      JUIZ_ASSIGN_OR_RETURN(const bool open, SendRead(read, send, cancellation));
      if (!open) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

template absl::Status SendTests(const v1::EvaluateRequest&, const std::vector<TestFiles>&,
                                Send<v1::EvaluateRequest>, const Cancellation&, bool&);
template absl::Status SendTests(const v1::ValidateRequest&, const std::vector<TestFiles>&,
                                Send<v1::ValidateRequest>, const Cancellation&, bool&);

}  // namespace juiz::client
