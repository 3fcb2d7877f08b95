juiz_add_library(juiz_database
  SOURCES circuit_breaker.cc lock_wait.cc migrations.cc nodes.cc sqlite.cc store_monitor.cc
  DEPS juiz_api_proto juiz_base absl::flat_hash_map absl::synchronization SQLite::SQLite3)

juiz_add_library(juiz_store
  SOURCES chunks.cc cluster_store.cc folder_draft.cc folder_store.cc manifest.cc
          pins.cc problem_store.cc version_rows.cc
  DEPS juiz_blob juiz_database absl::flat_hash_set)

juiz_add_library(juiz_postgres
  SOURCES postgres.cc postgres_connection.cc postgres_pool.cc postgres_transaction.cc
  DEPS juiz_database PostgreSQL::PostgreSQL)

juiz_add_library(juiz_store_copy
  SOURCES store_copy.cc table_copy.cc
  DEPS juiz_postgres juiz_store)

juiz_add_library(juiz_submissions
  SOURCES deliveries.cc leases.cc output_pieces.cc submission_reader.cc submission_writer.cc tokens.cc
  DEPS juiz_database)
