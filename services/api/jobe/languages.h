#ifndef JUIZ_SERVICES_API_JOBE_LANGUAGES_H_
#define JUIZ_SERVICES_API_JOBE_LANGUAGES_H_

#include <string>
#include <vector>

#include "services/language/registry.h"

namespace juiz::jobe {

// How Jobe compiles and runs one language. In the commands, {source} is the file's name, and
// the name of a parameter stands for its words.
struct Commands {
  std::string id;
  std::string usual_file;
  Words compile;
  Words run;
  std::string usual_compileargs;
  std::string usual_interpreterargs;
  double usual_megabytes = 400;
  // Whether only a compiler's failure is an error. Otherwise any of its messages is one.
  bool allows_warnings = false;
};

const std::vector<Commands>& AllCommands();

// The language that Jobe calls `id`, or null if it is turned off or not installed.
const Language* FindInstalled(const LanguageRegistry& languages, const std::string& id);

// The name of a Java source that was given none.
std::string NameJavaFile(const std::string& source);

// Standard error, less what the runtime adds that Jobe takes out.
std::string TidyErrors(const Commands& commands, std::string errors);

}  // namespace juiz::jobe

#endif  // JUIZ_SERVICES_API_JOBE_LANGUAGES_H_
