// Foundation stops if it cannot name its user, and under Landlock the host's list of users is
// hidden. So these replace the C library's functions, and know only the run's own user.

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

static int Describe(struct passwd* entry, struct passwd** result) {
  *entry = (struct passwd){.pw_name = "nobody",
                           .pw_passwd = "",
                           .pw_uid = getuid(),
                           .pw_gid = getgid(),
                           .pw_gecos = "",
                           .pw_dir = getenv("HOME"),
                           .pw_shell = ""};
  *result = entry;
  return 0;
}

int getpwuid_r(uid_t id, struct passwd* entry, char* text, size_t size, struct passwd** result) {
  return Describe(entry, result);
}

int getpwnam_r(const char* name, struct passwd* entry, char* text, size_t size,
               struct passwd** result) {
  return Describe(entry, result);
}
