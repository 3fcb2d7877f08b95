#include "services/judge/transcript.h"

#include <array>

namespace juiz {

std::string Transcribe(const std::vector<SentBytes>& interactor,
                       const std::vector<SentBytes>& solution, int64_t recorded_bytes) {
  struct Side {
    bool ended() const { return next == sent.size(); }

    const char* mark;
    const std::vector<SentBytes>& sent;
    int64_t room;
    size_t next = 0;
  };
  std::array<Side, 2> sides = {
      {{"> ", interactor, recorded_bytes}, {"< ", solution, recorded_bytes}}};
  auto& [jury, contestant] = sides;
  std::string transcript;
  // The side whose line has not ended yet, if there is one.
  const Side* writing = nullptr;
  while (!(jury.ended() && contestant.ended()) && jury.room > 0 && contestant.room > 0) {
    const bool jury_is_next =
        contestant.ended() ||
        (!jury.ended() && interactor[jury.next].time <= solution[contestant.next].time);
    Side& side = jury_is_next ? jury : contestant;
    const std::string& bytes = side.sent[side.next++].bytes;
    side.room -= std::ssize(bytes) + static_cast<int64_t>(sizeof(SentBytes));
    for (const char byte : bytes) {
      if (writing != &side) absl::StrAppend(&transcript, writing == nullptr ? "" : "\n", side.mark);
      transcript += byte;
      writing = byte == '\n' ? nullptr : &side;
    }
  }
  if (writing != nullptr) transcript += '\n';
  return transcript;
}

}  // namespace juiz
