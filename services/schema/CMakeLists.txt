juiz_add_library(juiz_schema
  SOURCES circumstances.cc coverage.cc evaluator.cc expression.cc list_rules.cc outline.cc parser.cc
          paths.cc pattern.cc plan.cc printer.cc scanner.cc schema.cc strict.cc value.cc
          compile/compiler.cc compile/expression_reader.cc compile/layout.cc compile/loop_reader.cc
          compile/path_reader.cc compile/proto_source.cc compile/rule_compiler.cc
          compile/token_reader.cc
          generate/builder.cc generate/chooser.cc generate/footprint.cc generate/generator.cc
          generate/graph_shapes.cc generate/mender.cc generate/pattern_writer.cc generate/routes.cc
          generate/sampler.cc
          shrink/cut_passes.cc shrink/repair.cc shrink/shrinker.cc shrink/value_passes.cc
          validator/cpp_text.cc validator/validator_source.cc
  DEPS juiz_base juiz_options_proto absl::flat_hash_map absl::inlined_vector absl::int128)
juiz_add_files(share/juiz validator/validator_base.h)
