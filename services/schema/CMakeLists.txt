juiz_add_library(juiz_schema
  SOURCES compiler.cc expression.cc layout.cc list_rules.cc parser.cc plan.cc printer.cc
          rule_compiler.cc scanner.cc schema.cc
  DEPS juiz_base juiz_options_proto absl::flat_hash_map absl::int128)
