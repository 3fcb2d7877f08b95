#ifndef JUIZ_SERVICES_JUIZD_LOGGING_H_
#define JUIZ_SERVICES_JUIZD_LOGGING_H_

namespace juiz {

// Sends the log to standard error, a line of key=value pairs for each entry.
void StartLogging();

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUIZD_LOGGING_H_
