juiz_add_library(juiz_schema
  SOURCES builder.cc chooser.cc compiler.cc coverage.cc cut_passes.cc expression.cc footprint.cc
          generator.cc graph_shapes.cc layout.cc list_rules.cc outline.cc parser.cc plan.cc
          printer.cc proto_source.cc repair.cc rule_compiler.cc sampler.cc scanner.cc schema.cc
          shrinker.cc value.cc value_passes.cc
  DEPS juiz_base juiz_options_proto absl::flat_hash_map absl::inlined_vector absl::int128)
