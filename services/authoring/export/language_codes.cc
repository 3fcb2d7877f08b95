#include "services/authoring/export/language_codes.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace juiz::exporting {
namespace {

using ViewPair = std::pair<absl::string_view, absl::string_view>;

constexpr char kLanguageNames[] =
    "af:afrikaans ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali bs:bosnian "
    "ca:catalan cs:czech da:danish de:german el:greek en:english es:spanish et:estonian fa:persian "
    "fi:finnish fil:filipino fr:french ga:irish he:hebrew hi:hindi hr:croatian hu:hungarian "
    "hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian kk:kazakh ko:korean "
    "ky:kyrgyz lb:luxembourgish lt:lithuanian lv:latvian mk:macedonian mn:mongolian ms:malay "
    "nl:dutch no:norwegian pl:polish pt:portuguese ro:romanian ru:russian si:sinhala sk:slovak "
    "sl:slovene sr:serbian sv:swedish ta:tamil tg:tajik th:thai tk:turkmen tr:turkish uk:ukrainian "
    "ur:urdu uz:uzbek vi:vietnamese zh:chinese";

ViewPair FindCodeAndName(absl::string_view ViewPair::* key, absl::string_view value) {
  for (const absl::string_view entry : absl::StrSplit(kLanguageNames, ' ')) {
    const ViewPair language = absl::StrSplit(entry, ':');
    if (language.*key == value) return language;
  }
  return {};
}

}  // namespace

bool IsLanguageCode(absl::string_view text) {
  const ViewPair parts = absl::StrSplit(text, absl::MaxSplits('-', 1));
  return parts.first.size() >= 2 && parts.first.size() <= 3 &&
         std::ranges::all_of(parts.first, absl::ascii_islower) &&
         std::ranges::all_of(parts.second, absl::ascii_isalnum);
}

std::string CodeOfLanguage(absl::string_view name) {
  return std::string(FindCodeAndName(&ViewPair::second, name).first);
}

std::string NameOfLanguage(absl::string_view code) {
  return std::string(FindCodeAndName(&ViewPair::first, code).second);
}

}  // namespace juiz::exporting
