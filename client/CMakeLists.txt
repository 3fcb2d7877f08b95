# From the bottom up: each folder uses only those listed before it.
juiz_add_library(juiz_client
  SOURCES connection.cc exit.cc remote_channel.cc session.cc
          report/evaluation_report.cc report/html_report.cc report/json.cc report/junit.cc
          report/report_file.cc report/stress_report.cc report/submission_view.cc
          report/terminal.cc report/verification.cc
          transfer/answer_writer.cc transfer/contest.cc transfer/input_file.cc
          transfer/output_sender.cc transfer/package_sender.cc transfer/test_sender.cc
          transfer/package_writer.cc commands/build.cc commands/export.cc
          grade/feedback.cc grade/mark.cc grade/mark_sheet.cc grade/source_text.cc
          grade/student_program.cc grade/students.cc
          commands/doctor.cc commands/gen.cc commands/grade.cc commands/matchup.cc commands/new.cc
          commands/problems.cc commands/solve.cc commands/stress.cc commands/submissions.cc
          commands/submit.cc commands/test.cc commands/verify.cc
  DEPS juiz_api_grpc juiz_base juiz_testset
       nlohmann_json::nlohmann_json pugixml::pugixml)

juiz_add_program(juiz DIRECTORY "${JUIZ_BIN_DIR}"
  SOURCES flags/command_set.cc flags/judging_flags.cc flags/lookup.cc flags/problem_flags.cc
          flags/submission_flags.cc interruption.cc main.cc
  DEPS juiz_cli juiz_client juiz_quick_start)
