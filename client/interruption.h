#ifndef JUIZ_CLIENT_INTERRUPTION_H_
#define JUIZ_CLIENT_INTERRUPTION_H_

namespace juiz::client {

// From now on, Ctrl-C, SIGTERM, a hang-up and a closed pipe remove the temporary folders before
// they end the program. Call it once, before any thread starts.
void CleanUpWhenInterrupted();

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_INTERRUPTION_H_
