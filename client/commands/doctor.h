// `juiz doctor`.

#ifndef JUIZ_CLIENT_COMMANDS_DOCTOR_H_
#define JUIZ_CLIENT_COMMANDS_DOCTOR_H_

#include "client/session.h"

namespace juiz::client {

struct DoctorArguments {};

absl::StatusOr<Exit> Doctor(const Session& session, const DoctorArguments& arguments);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_COMMANDS_DOCTOR_H_
