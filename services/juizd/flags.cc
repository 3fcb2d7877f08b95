#include "services/juizd/flags.h"

#include <sched.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/cli/command_line.h"
#include "services/base/spelling.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"

namespace juiz {
namespace {

constexpr int kMostOfAnything = 1'000'000'000;

int CountCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

std::string DefaultDataFolder() {
  const char* xdg = std::getenv("XDG_DATA_HOME");
  if (xdg != nullptr && xdg[0] == '/') return absl::StrCat(xdg, "/juiz");
  const char* home = std::getenv("HOME");
  return home == nullptr || home[0] == '\0' ? "" : absl::StrCat(home, "/.local/share/juiz");
}

// CLI11's format, read as people save files, with errors that name a key and never show a value.
class SettingsFile final : public CLI::ConfigTOML {
 public:
  explicit SettingsFile(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& file) const override {
    const Content content(std::string(std::istreambuf_iterator<char>(file), {}));
    if (const absl::Status is_text = CheckIsText(content); !is_text.ok()) Refuse(is_text.message());
    std::istringstream text(std::string(absl::StripPrefix(*content.in_memory(), kByteOrderMark)));
    std::vector<CLI::ConfigItem> settings = CLI::ConfigTOML::from_config(text);
    for (CLI::ConfigItem& item : settings) {
      const std::string key = item.fullname();
      const CLI::Option* flag = app_.get_option_no_throw("--" + key);
      if (flag == nullptr) RefuseKey(key.substr(0, key.find_first_of(" \t.:")));
      if (std::ssize(item.inputs) > std::max(1, flag->get_items_expected_max())) {
        Refuse(
            absl::StrCat("gives ", key, " several values; give one, in quotes if it has spaces"));
      }
      if (!item.inputs.empty() && item.inputs[0].starts_with('~')) {
        Refuse(absl::StrCat("has a ~ after ", key,
                            ", which only a shell expands; write the whole path"));
      }
      if (!item.inputs.empty() && item.inputs[0].starts_with('"')) {
        Refuse(absl::StrCat("has an open quote after ", key,
                            "; a # may begin a comment even there, so in a URL write %23"));
      }
    }
    return settings;
  }

 private:
  [[noreturn]] static void Refuse(absl::string_view reason) {
    throw CLI::ConfigError(absl::StrCat("the file of --config ", reason));
  }

  [[noreturn]] void RefuseKey(const std::string& key) const {
    std::vector<std::string> known;
    for (const CLI::Option* flag : FlagsOf(app_)) known.push_back(flag->get_single_name());
    if (std::ranges::count(known, key) > 0) Refuse(absl::StrCat("needs = after ", key));
    Refuse(absl::StrCat("has the unknown setting ", Quoted(key), DidYouMean(key, known),
                        "; each line must be a flag's name, = and its value"));
  }

  const CLI::App& app_;
};

void DefineServing(CLI::App& app, Flags& flags) {
  app.option_defaults()->group("Serving");
  app.add_option("--listen", flags.listen, "HOST:PORT or unix:PATH")->type_name("ADDR");
  CLI::Option* certificate =
      app.add_option("--tls-cert", flags.tls_cert, "The server's certificate chain, in PEM")
          ->type_name("FILE");
  certificate->needs(app.add_option("--tls-key", flags.tls_key, "Its private key")
                         ->type_name("FILE")
                         ->needs(certificate));
  app.add_flag("--insecure", flags.insecure, "Listen beyond loopback even without TLS or tokens");
  app.add_option("--drain-time", flags.drain_seconds, "How long open calls get after SIGTERM")
      ->type_name("SECONDS")
      ->check(Number(0, 86'400));
  CLI::Option* http = app.add_option("--http", flags.http,
                                     "HOST:PORT for Judge0's, Jobe's and SandboxFusion's APIs")
                          ->type_name("ADDR");
  app.add_option("--http-origin", flags.http_origins,
                 "A site whose pages may call it, as https://site.example; may be repeated")
      ->type_name("ORIGIN")
      ->allow_extra_args(false)
      ->needs(http);
  app.add_option("--metrics", flags.metrics, "HOST:PORT for Prometheus's /metrics, and /health")
      ->type_name("ADDR");
}

void DefineJudging(CLI::App& app, Flags& flags) {
  app.option_defaults()->group("Judging");
  app.add_option("--slots", flags.slots, "How many tests run at once; 0 only takes submissions")
      ->type_name("N")
      ->check(WholeNumber(0, 1024));
  app.add_option("--caller-slots", flags.caller_slots,
                 "The most slots that one caller holds at once; 0 is all")
      ->type_name("N")
      ->check(WholeNumber(0, 1024));
  app.add_option("--plugins", flags.plugins,
                 "A folder of problems, in place of the built-in ones; may be repeated")
      ->type_name("DIR")
      ->envname("JUIZ_PLUGINS")
      ->delimiter(':')
      ->allow_extra_args(false);
  app.add_option("--languages", flags.languages, "A file that adds or changes languages")
      ->type_name("FILE")
      ->envname("JUIZ_LANGUAGES");
  app.add_option("--cache-size", flags.cache_mib, "The most that compiled programs may take")
      ->type_name("MIB")
      ->check(WholeNumber(1, kMostOfAnything));
  app.add_option("--spare-size", flags.spare_mib,
                 "The most that packages with no id may take, and a node's cache of packages")
      ->type_name("MIB")
      ->envname("JUIZ_SPARE_SIZE")
      ->check(WholeNumber(0, kMostOfAnything));
  app.add_option("--sandbox", flags.sandbox, "How programs are confined")
      ->type_name("MODE")
      ->envname("JUIZ_SANDBOX")
      ->check(OneOf({"auto", "namespaces", "landlock"}));
  app.add_flag("--no-cgroups", flags.no_cgroups,
               "Enforce limits as on a host with no cgroup rights");
  app.add_option("--python-modules", flags.python_modules,
                 "More modules that Python imports once, ahead of all its runs, as numpy,sympy")
      ->type_name("NAMES")
      ->envname("JUIZ_PYTHON_MODULES")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--no-started-python", flags.no_started_python,
               "Start a new interpreter for each run, instead of forking one")
      ->envname("JUIZ_NO_STARTED_PYTHON");
}

void DefineQueue(CLI::App& app, Flags& flags) {
  app.option_defaults()->group("Submissions");
  app.add_option("--queue-limit", flags.queue_limit, "The most that one caller may have waiting")
      ->type_name("N")
      ->check(WholeNumber(1, kMostOfAnything));
  app.add_option("--storage-limit", flags.storage_mib,
                 "The most that one caller may store in 24 hours; 0 is no limit")
      ->type_name("MIB")
      ->check(WholeNumber(0, kMostOfAnything));
  app.add_option("--lease-time", flags.lease_seconds,
                 "How long a silent node keeps its submissions")
      ->type_name("SECONDS")
      ->check(Number(0.1, 3600));
  app.add_option("--expiry-time", flags.expiry_seconds,
                 "How long one waits while no node can judge it")
      ->type_name("SECONDS")
      ->check(Number(0.1, 1e9));
  app.add_option("--keep-days", flags.keep_days, "How long results are kept; 0 is for ever")
      ->type_name("DAYS")
      ->check(Number(0, 1e5));
  app.add_flag("--no-own-tests", flags.no_own_tests,
               "Refuse submissions that bring their own input, as all those over HTTP do");
  app.add_flag("--allow-compiler-options", flags.compiler_options,
               "Let a submission with its own test give the compiler options");
  CLI::Option* secret = app.add_option("--webhook-secret-file", flags.webhook_secret_file,
                                       "Holds the secret that signs webhooks")
                            ->type_name("FILE");
  app.add_option("--webhook-host", flags.webhook_hosts, "Where webhooks may go; may be repeated")
      ->type_name("HOST[:PORT]")
      ->allow_extra_args(false)
      ->needs(secret);
}

void DefinePlatforms(CLI::App& app, Flags& flags) {
  app.option_defaults()->group("Contest platforms");
  CLI::Option* domjudge =
      app.add_option("--domjudge", flags.domjudge, "Be a judgehost of this DOMjudge server")
          ->type_name("URL");
  app.add_option("--domjudge-password-file", flags.domjudge_password_file,
                 "Holds the password, unless JUIZ_DOMJUDGE_PASSWORD does")
      ->type_name("FILE")
      ->needs(domjudge);
  app.add_option("--domjudge-user", flags.domjudge_user, "Whose it is; the default is judgehost")
      ->type_name("NAME")
      ->needs(domjudge);
  app.add_option("--domjudge-name", flags.domjudge_name,
                 "How its judgehosts' names start; the default is this host's name")
      ->type_name("NAME")
      ->needs(domjudge);
  CLI::Option* dmoj = app.add_option("--dmoj", flags.dmoj,
                                     "Be a judge of the DMOJ site whose bridge is at HOST:PORT")
                          ->type_name("ADDR");
  dmoj->needs(app.add_option("--dmoj-name", flags.dmoj_name, "The judge's name on the site")
                  ->type_name("NAME")
                  ->needs(dmoj));
  app.add_option("--dmoj-key-file", flags.dmoj_key_file, "Holds its key, unless JUIZ_DMOJ_KEY does")
      ->type_name("FILE")
      ->needs(dmoj);
  dmoj->needs(app.add_option("--dmoj-problems", flags.dmoj_problems,
                             "A folder of the site's problems; may be repeated")
                  ->type_name("DIR")
                  ->allow_extra_args(false)
                  ->needs(dmoj));
  app.add_flag("--dmoj-tls", flags.dmoj_tls, "Connect to the bridge with TLS")->needs(dmoj);
  app.add_option("--platform-ca", flags.platform_ca,
                 "The certificates that vouch for a platform, in place of the system's")
      ->type_name("FILE");
  app.add_option("--platform-timeout", flags.platform_seconds, "How long a platform may be silent")
      ->type_name("SECONDS")
      ->check(WholeNumber(1, 3600));
}

void DefineTokens(CLI::App& app, Flags& flags) {
  CLI::App& token = AddSubcommand(
      app, "token", "Add, list or revoke the tokens of the store that --data or --database names",
      "juizd token add my-platform --role submitter");
  token.require_subcommand(1);
  const auto add = [&](const char* name, Flags::Command command, const char* purpose,
                       const std::string& example) {
    return AddSubcommand(token, name, purpose, "juizd token " + example)
        .callback([&flags, command] { flags.command = command; });
  };
  CLI::App& issue = *add("add", Flags::Command::kAddToken,
                         "Print a new token. From the first on, every caller needs one",
                         "add my-platform --role submitter");
  issue.add_option("NAME", flags.token_name, "Whose it is")->required();
  issue.add_option("--role", flags.role, "What it may do")
      ->type_name("ROLE")
      ->required()
      ->check(OneOf({"submitter", "admin"}));
  issue
      .add_option("--feedback", flags.feedback,
                  "How much a submitter sees of a result; the default is full")
      ->type_name("LEVEL")
      ->check(OneOf({"full", "rounded", "verdict"}));
  add("list", Flags::Command::kListTokens, "List the tokens' ids, names, roles and feedback",
      "list");
  add("revoke", Flags::Command::kRevokeToken, "Revoke one token, or all of one name",
      "revoke my-platform")
      ->add_option("TOKEN", flags.token_name, "An id or a name")
      ->required();
}

}  // namespace

std::variant<Flags, int> ParseFlags(int argc, char** argv) {
  Flags flags{.data = DefaultDataFolder(), .slots = CountCpus()};
  CLI::App app("The Juiz server: judges solutions over gRPC.", "juizd");
  app.fallthrough();
  SetUpProgram(app, "juizd --listen 127.0.0.1:50051 --slots 4");
  DefineTokens(app, flags);
  AddSubcommand(app, "migrate", "Copy the store of --data to the empty database of --database",
                "juizd migrate --data /var/lib/juiz --database postgresql://juiz@db/juiz")
      .callback([&flags] { flags.command = Flags::Command::kMigrate; });
  app.option_defaults()->always_capture_default();
  app.set_config("--config", "", "A file of lines such as `slots = 4`; flags override it")
      ->type_name("FILE");
  app.config_formatter(std::make_shared<SettingsFile>(app));
  app.add_option("--data", flags.data, "Where state lives")->type_name("DIR")->envname("JUIZ_DATA");
  app.add_option("--database", flags.database,
                 "postgresql://..., which makes this a cluster's node")
      ->type_name("URL")
      ->envname("JUIZ_DATABASE");
  DefineServing(app, flags);
  DefineJudging(app, flags);
  DefineQueue(app, flags);
  DefinePlatforms(app, flags);
  if (const std::optional<int> status = ParseCommandLine(app, argc, argv)) return *status;
  if (flags.data.empty()) {
    std::cerr << "juizd: there is no home folder; give --data\n";
    return 2;
  }
  flags.data = std::filesystem::absolute(flags.data);
  return flags;
}

}  // namespace juiz
