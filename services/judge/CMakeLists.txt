juiz_add_library(juiz_judge
  SOURCES capabilities.cc checkers.cc code_compiler.cc command_runner.cc
          communication_execution.cc compare.cc
          conventions.cc decimal.cc evaluation.cc executions.cc group_scorer.cc
          harness_execution.cc input_rules.cc
          interactive_execution.cc json_value.cc judge.cc loaded_problem.cc
          output_files.cc output_matching.cc pass_executions.cc pipeline.cc pipeline_builder.cc
          problem_inputs.cc requests.cc
          reference.cc sanitizers.cc transcript.cc scheduler.cc scorer.cc scoring_program.cc
          solution_invocation.cc validator_bounds.cc validator_execution.cc
          conventions/boca.cc conventions/cms.cc conventions/dmoj.cc conventions/icpc.cc
          conventions/testlib.cc
  DEPS juiz_plugin juiz_problem juiz_program nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(juiz_judge PRIVATE JUIZ_VERSION="${PROJECT_VERSION}")
