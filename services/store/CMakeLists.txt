juiz_add_library(juiz_store
  SOURCES collector.cc database.cc draft.cc manifest.cc migrations.cc pins.cc problem_store.cc
  DEPS juiz_blob absl::flat_hash_map absl::flat_hash_set SQLite::SQLite3)

juiz_add_library(juiz_library SOURCES library.cc DEPS juiz_authoring juiz_store)
