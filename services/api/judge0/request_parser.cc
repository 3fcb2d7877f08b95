#include "services/api/judge0/request_parser.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "services/api/judge0/settings.h"
#include "services/base/arguments.h"
#include "services/base/fd.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/queue/own_test.h"
#include "services/testset/file_tree.h"

namespace juiz::judge0 {
namespace {

// Judge0's own ids run from 1 to the second of these.
constexpr int64_t kLastArchivedId = 42;
constexpr int64_t kLastId = 89;

// It builds a multi-file program. As on Judge0, a run starts among the files that the build left.
constexpr char kBuildProject[] = R"(for name in compile.sh compile; do
  if [ -f "$name" ]; then bash "$name"; break; fi
done
cat > juiz-start <<'END'
#!/bin/bash
cp -R --remove-destination "${0%/*}"/. . && chmod -R u+w . && rm juiz-start ./*.juiz-build || exit
[ -f run.sh ] && exec bash run.sh
exec bash run
END
chmod +x juiz-start
)";

absl::Status Unpack(const std::string& archive, const std::string& source_name, v1::OwnTest& test) {
  // A zip of nothing is only its closing record.
  if (archive.starts_with("PK\5\6")) return absl::OkStatus();
  JUIZ_ASSIGN_OR_RETURN(const Fd file, MakeSealedFile(archive));
  JUIZ_ASSIGN_OR_RETURN(
      const FileTree tree,
      FileTree::OpenArchive(absl::StrCat("/proc/self/fd/", file.get()),
                            {.max_bytes = kMaxOwnTestBytes, .max_files = kMaxOwnTestFiles}));
  for (const std::string& name : tree.files()) {
    if (name == source_name) continue;
    if (name.starts_with("solution/"))
      return absl::InvalidArgumentError("no folder may be named solution, as the program is");
    v1::SourceFile& added = *test.add_files();
    added.set_name(name);
    JUIZ_ASSIGN_OR_RETURN(*added.mutable_content(), ReadFile(tree.DiskPath(name)));
    // Links unpack to more than the archive states.
    JUIZ_RETURN_IF_ERROR(CheckOwnTest(test));
  }
  return absl::OkStatus();
}

class RequestParser {
 public:
  RequestParser(const Json& fields, const QueueOptions& options, const Languages& languages)
      : fields_(fields), options_(options), languages_(languages) {}

  ParsedRequest Read(bool base64, const std::function<bool(const Alias&)>& can_judge) && {
    const Alias* alias = ReadLanguage(can_judge);
    ReadTexts(base64, alias);
    for (const NumberSetting& setting : kNumberSettings) ReadNumber(setting);
    ReadSwitches();
    ReadWords("command_line_arguments", *test_.mutable_arguments());
    ReadCompilerOptions(alias);
    ReadCallback();
    if (!parsed_.errors.is_null()) return std::move(parsed_);

    const auto number = [&](const char* name) { return settings_[name].get<double>(); };
    test_.set_verbatim(true);
    test_.set_runs(number("number_of_runs"));
    test_.set_processes(number("max_processes_and_or_threads"));
    test_.set_wall_seconds(number("wall_time_limit"));
    test_.set_errors_to_output(settings_["redirect_stderr_to_stdout"]);
    // Zero stands for the most that is allowed.
    const double time = number("cpu_time_limit");
    const double output = number("max_file_size");
    test_.mutable_limits()->set_time_seconds(time == 0 ? kMaxOwnTestSeconds
                                                       : std::max(time, 0.001));
    test_.mutable_limits()->set_output_bytes(output == 0 ? kMaxOwnTestOutputBytes : output * kKiB);
    test_.mutable_limits()->set_memory_bytes(number("memory_limit") * kKiB);
    parsed_.record.set_settings(TextOf(settings_));
    return std::move(parsed_);
  }

 private:
  void Refuse(const char* field, absl::string_view reason) {
    parsed_.errors[field].push_back(std::string(reason));
  }
  // A list or an object counts as absent, as it does to Judge0.
  bool Has(const char* field) const {
    return !FieldOf(fields_, field).is_null() && FieldOf(fields_, field).is_primitive();
  }
  std::string Text(const char* field) const {
    return Has(field) ? TextOf(FieldOf(fields_, field)) : "";
  }
  bool IsBlank(const char* field) const { return absl::StripAsciiWhitespace(Text(field)).empty(); }

  const Alias* ReadLanguage(const std::function<bool(const Alias&)>& can_judge) {
    const std::string text = Text("language_id");
    int64_t id = 0;
    const Alias* alias =
        absl::SimpleAtoi(absl::StripSuffix(text, ".0"), &id) ? languages_.Find(id) : nullptr;
    if (IsBlank("language_id")) Refuse("language_id", "can't be blank");
    if (alias == nullptr) {
      Refuse("language_id",
             absl::StrCat("language with id ", text.substr(0, 20),
                          id < 1 || id > kLastId  ? " doesn't exist"
                          : id <= kLastArchivedId ? " is archived and cannot be used anymore"
                                                  : " is not installed on this server"));
      return nullptr;
    }
    if (!can_judge(*alias))
      Refuse("language_id",
             absl::StrCat("language with id ", id, " is not installed on this server"));
    parsed_.record.set_language_id(id);
    test_.set_dialect(absl::StrCat("judge0/", id));
    parsed_.request.mutable_source()->set_language(alias->language->id);
    return alias;
  }

  std::string Bytes(const char* field, bool base64) {
    std::string bytes;
    if (!base64) return Text(field);
    if (!absl::Base64Unescape(Text(field), &bytes)) Refuse(field, "is not valid base64");
    return bytes;
  }

  void ReadTexts(bool base64, const Alias* alias) {
    v1::SourceFile& source = *parsed_.request.mutable_source()->add_files();
    source.set_name(alias == nullptr ? "" : alias->file);
    source.set_content(Bytes("source_code", base64));
    const bool is_blank = absl::StripAsciiWhitespace(source.content()).empty();
    if (alias != nullptr && alias->language->id == kBuildScriptLanguage) {
      if (!is_blank) Refuse("source_code", "must be blank");
      if (IsBlank("additional_files")) Refuse("additional_files", "can't be blank");
      source.set_content(kBuildProject);
    } else if (is_blank && !parsed_.errors.contains("source_code")) {
      Refuse("source_code", "can't be blank");
    }
    if (std::ssize(source.content()) > kMaxSubmittedBytes)
      Refuse("source_code", "is over " + FormatBytes(kMaxSubmittedBytes));
    test_.set_input(Bytes("stdin", base64));
    settings_["has_stdin"] = Has("stdin");
    if (Has("expected_output")) test_.set_answer(Bytes("expected_output", base64));

    std::string archive = Bytes("additional_files", /*base64=*/true);
    if (!archive.empty()) {
      const absl::Status unpacked = Unpack(archive, source.name(), test_);
      if (!unpacked.ok()) Refuse("additional_files", unpacked.message());
      parsed_.record.set_additional_files(std::move(archive));
    }
    if (const absl::Status size = CheckOwnTest(test_); !size.ok() && parsed_.errors.is_null())
      Refuse(test_.files().empty() ? "stdin" : "additional_files", size.message());
  }

  void ReadNumber(const NumberSetting& setting) {
    double value = setting.usual;
    if (!IsBlank(setting.name) &&
        (!absl::SimpleAtod(Text(setting.name), &value) || !std::isfinite(value))) {
      return Refuse(setting.name, "is not a number");
    }
    if (!setting.is_time) value = std::trunc(value);
    if (value < setting.least)
      Refuse(setting.name, absl::StrFormat("must be greater than or equal to %.0f", setting.least));
    if (value > setting.most)
      Refuse(setting.name, absl::StrFormat("must be less than or equal to %.0f", setting.most));
    settings_[setting.name] = value;
  }

  void ReadSwitches() {
    for (const char* name : kSwitches) {
      bool on = false;
      if (!IsBlank(name) && !absl::SimpleAtob(Text(name), &on))
        Refuse(name, "is neither true nor false");
      settings_[name] = on;
    }
    if (settings_["enable_network"]) Refuse("enable_network", "enabling network is not allowed");
  }

  void ReadWords(const char* field, google::protobuf::RepeatedPtrField<std::string>& words) {
    if (!Has(field)) return;
    const std::string text = Text(field);
    settings_[field] = text;
    const auto begins_character = [](char c) { return (c & 0xC0) != 0x80; };
    if (std::ranges::count_if(text, begins_character) > kLongestWords ||
        std::ssize(text) > 4 * kLongestWords)
      return Refuse(field, absl::StrCat("is too long (maximum is ", kLongestWords, " characters)"));
    const auto split = SplitArguments(text);
    if (!split || text.find('\0') != text.npos)
      return Refuse(field, "has a quote that is not closed, or a zero byte");
    words.Assign(split->begin(), split->end());
  }

  void ReadCompilerOptions(const Alias* alias) {
    ReadWords("compiler_options", *test_.mutable_compiler_options());
    if (test_.compiler_options().empty()) return;
    if (!options_.compiler_options) {
      Refuse("compiler_options", "setting compiler options is not allowed");
    } else if (alias != nullptr && !alias->is_compiled) {
      Refuse("compiler_options", "setting compiler options is only allowed for compiled languages");
    }
  }

  void ReadCallback() {
    if (IsBlank("callback_url")) return;
    if (!options_.check_webhook) return Refuse("callback_url", "setting callback is not allowed");
    const absl::Status allowed = options_.check_webhook(Text("callback_url"));
    if (!allowed.ok()) return Refuse("callback_url", allowed.message());
    parsed_.request.set_webhook_url(Text("callback_url"));
  }

  const Json& fields_;
  const QueueOptions& options_;
  const Languages& languages_;
  ParsedRequest parsed_;
  v1::OwnTest& test_ = *parsed_.request.mutable_own_test();
  Json settings_;
};

}  // namespace

ParsedRequest ParseRequest(const Json& fields, bool base64, const QueueOptions& options,
                           const Languages& languages,
                           const std::function<bool(const Alias&)>& can_judge) {
  return RequestParser(fields, options, languages).Read(base64, can_judge);
}

}  // namespace juiz::judge0
